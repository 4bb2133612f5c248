// The agent file, together with the files of the agents that it can ask.
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { isObject } from "../base/json.ts";
import { didYouMean } from "../base/suggest.ts";
import { CHECK_NAMES, type CheckName, HOOK_EVENTS, hooksSchema, httpUrlSchema } from "./hook_config.ts";
import { mcpServersSchema } from "./mcp_config.ts";
import { durationSchema, z } from "./schema.ts";
import { allowSchema, BUILTIN_TOOLS } from "./tool_config.ts";
import { readYamlFile, type YamlFile } from "./yaml_file.ts";

const text = z.string().min(1, "must not be empty");
const mapping = z.record(z.string(), z.unknown());

/** A key with nothing after it, as when all its entries are commented out, counts as absent. */
function optional<Value>(schema: z.ZodType<Value>): z.ZodOptional<z.ZodType<Value | undefined>> {
  return schema.nullable().transform((value) => value ?? undefined).optional();
}

const schema = z.strictObject({
  model: optional(text),
  provider: optional(z.enum(["openai", "anthropic"])),
  api: optional(z.enum(["completions", "responses"])),
  baseUrl: optional(
    httpUrlSchema.refine((url) => !/^\w+:\/\/[^/]*@/.test(url), "must hold no password; use apiKeyEnv"),
  ),
  apiKeyEnv: optional(z.string().regex(/^[A-Za-z_]\w*$/, "must be the name of an environment variable, not the key")),
  chat_template_kwargs: optional(mapping),
  request: optional(mapping),
  timeout: optional(durationSchema),
  contextWindow: optional(z.int().min(256, "must be 256 or more")),
  maxTurns: optional(z.int().min(1, "must be 1 or more")),
  system: optional(z.string()),
  tools: optional(z.array(text)),
  allow: optional(allowSchema),
  skillsDir: optional(z.string()),
  displayHooks: optional(z.boolean()),
  agents: optional(z.record(
    z.string().regex(/^[\w-]{1,64}$/, "an agent's name is up to 64 letters, digits, _ and -"),
    z.strictObject({ config: text, description: z.string().optional() }),
  )),
  mcpServers: optional(mcpServersSchema),
  hooks: hooksSchema.optional(),
  checks: optional(z.array(z.enum(CHECK_NAMES))),
  guard: optional(z.boolean()),
});

type Keys = z.output<typeof schema>;

export interface AskedAgent {
  description?: string;
  file: AgentFile;
}

export interface AgentFile extends Omit<Keys, "agents" | "checks"> {
  /** Absolute. Absent, like `dir`, where there is no file. */
  path?: string;
  dir?: string;
  /** What was read, before validation. */
  source?: unknown;
  /** Those that run beside the file's own hooks. */
  checks: readonly CheckName[];
  /** Agents may ask each other, so this graph can have cycles. */
  agents: Map<string, AskedAgent>;
}

export function noAgentFile(): AgentFile {
  return { checks: CHECK_NAMES, agents: new Map() };
}

/** Asked agents' files are read now too, so that what runs later is what was validated and trusted at the start. */
export function readAgentFile(path: string, yaml?: YamlFile): Promise<AgentFile> {
  return read(path, new Map(), yaml);
}

/** The file and every file that it leads to, each once. */
export function filesUnder(root: AgentFile): AgentFile[] {
  const files = new Set([root]);
  for (const file of files) for (const asked of file.agents.values()) files.add(asked.file);
  return [...files];
}

async function read(name: string, seen: Map<string, AgentFile>, given?: YamlFile): Promise<AgentFile> {
  const path = resolve(name);
  if (seen.has(path)) return seen.get(path)!;
  const yaml = given ?? await readYamlFile(name);
  if (isObject(yaml.value) && "decision" in yaml.value) {
    throw yaml.errorAt(["decision"], "this is a decider, not an agent; run it with mm -config");
  }
  const keys = yaml.parse(schema);
  checkNames(keys, yaml);
  const checks = [...new Set(keys.checks ?? (asksForNoHooks(yaml.value) ? [] : CHECK_NAMES))];
  const file: AgentFile = { ...keys, checks, path, dir: dirname(path), source: yaml.value, agents: new Map() };
  seen.set(path, file);
  for (const [agent, { config, description }] of Object.entries(keys.agents ?? {})) {
    const asked = resolve(dirname(path), config);
    if (!existsSync(asked)) throw yaml.errorAt(["agents", agent, "config"], `there is no file ${asked}`);
    file.agents.set(agent, { description, file: await read(asked, seen) });
  }
  return file;
}

/** Only `hooks: {}` does. A key whose entries are all commented out says nothing about the checks. */
function asksForNoHooks(source: unknown): boolean {
  return isObject(source) && isObject(source.hooks) && Object.keys(source.hooks).length === 0;
}

/** A mistyped name would otherwise leave a tool out, or a hook failing, without a word at the start. */
function checkNames({ tools = [], mcpServers = {}, agents = {}, hooks = {} }: Keys, yaml: YamlFile): void {
  const prefixes = Object.keys(mcpServers).flatMap((server) => [`${server}_`, `mcp__${server}__`]);
  tools.forEach((tool, index) => {
    if (tool.includes("*") || BUILTIN_TOOLS.some((name) => name === tool)) return;
    if (prefixes.some((prefix) => tool.startsWith(prefix))) return;
    const hint = didYouMean(tool, BUILTIN_TOOLS) || ` The tools are ${BUILTIN_TOOLS.join(", ")} and SERVER_TOOL.`;
    throw yaml.errorAt(["tools", index], `there is no such tool.${hint}`);
  });
  for (const event of HOOK_EVENTS) {
    hooks[event]?.forEach((hook, index) => {
      if (hook.type !== "agent" || Object.hasOwn(agents, hook.agent)) return;
      const hint = didYouMean(hook.agent, Object.keys(agents));
      throw yaml.errorAt(["hooks", event, index, "agent"], `is not listed under agents.${hint}`);
    });
  }
}
