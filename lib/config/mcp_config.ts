// The `mcpServers` key of an agent file.
import { httpUrlSchema } from "./hook_config.ts";
import { durationSchema, z } from "./schema.ts";

// YAML reads `8080` and `true` as a number and a boolean, where a process takes text.
const word = z.union([z.string(), z.number(), z.boolean()]).transform(String);

const serverSchema = z.strictObject({
  command: z.string().min(1, "must not be empty").optional(),
  args: z.array(word).optional(),
  env: z.record(z.string(), word).optional(),
  url: httpUrlSchema.optional(),
  headers: z.record(z.string(), word).optional(),
  /** For connecting, and for each call. */
  timeout: durationSchema.optional(),
}).superRefine((server, context) => {
  if ((server.command === undefined) === (server.url === undefined)) {
    return context.addIssue({ code: "custom", message: "needs either command or url" });
  }
  const [chosen, others] = server.url ? ["url", ["args", "env"] as const] : ["command", ["headers"] as const];
  for (const key of others) {
    if (server[key]) context.addIssue({ code: "custom", path: [key], message: `does not go with ${chosen}` });
  }
});

/** `cwd` is for an editor's server. A file's servers start in the file's folder. */
export type McpServerConfig = z.output<typeof serverSchema> & { cwd?: string };
export type McpServersConfig = Record<string, McpServerConfig>;

export const mcpServersSchema: z.ZodType<McpServersConfig> = z.record(
  z.string().regex(/^[\w-]{1,32}$/, "a server's name is up to 32 letters, digits, _ and -"),
  serverSchema,
);
