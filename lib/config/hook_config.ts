// The `hooks` key of an agent file.
import { isObject } from "../base/json.ts";
import { durationSchema, validate, z } from "./schema.ts";

export const HOOK_EVENTS = [
  "sessionStart",
  "userPrompt",
  "preToolCall",
  "postToolCall",
  "preAsk",
  "postAsk",
  "preCompact",
  "stop",
  "sessionEnd",
] as const;
export type HookEventName = typeof HOOK_EVENTS[number];

/** The events that come before an action, which a hook can therefore prevent. */
export const BLOCKABLE_EVENTS: readonly HookEventName[] = ["userPrompt", "preToolCall", "preAsk", "preCompact", "stop"];
const NAMED_EVENTS: readonly HookEventName[] = ["preToolCall", "postToolCall", "preAsk", "postAsk"];

/** What other agents call the same events, in lower case. */
const OTHER_SPELLINGS = new Map<string, HookEventName>([
  ...HOOK_EVENTS.map((event) => [event.toLowerCase(), event] as const),
  ["pretooluse", "preToolCall"],
  ["posttooluse", "postToolCall"],
  ["userpromptsubmit", "userPrompt"],
  ["subagentstart", "preAsk"],
  ["subagentstop", "postAsk"],
]);

export const DEFAULT_HOOK_TIMEOUT = 30_000;

/** What the `checks` key picks among. */
export const CHECK_NAMES = ["injection", "outcome", "on-topic"] as const;
export type CheckName = typeof CHECK_NAMES[number];

const text = z.string().min(1, "must not be empty");

const matcherSchema = z.string().transform((source, context) => {
  try {
    // Other agents write these for "always", also at events that have no name to match.
    return source === "*" || source === "" ? undefined : new RegExp(source);
  } catch {
    context.addIssue({ code: "custom", message: "must be a regular expression, such as ^(bash|read_file)$" });
    return z.NEVER;
  }
});

const common = {
  matcher: matcherSchema.optional(),
  timeout: durationSchema.default(DEFAULT_HOOK_TIMEOUT),
  onFailure: z.enum(["ignore", "block"]).default("ignore"),
};

export const httpUrlSchema = z.url({ protocol: /^https?$/, error: "must be an http or https URL" });

const hookSchema = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("command").default("command"), command: text, ...common }),
  z.strictObject({
    type: z.literal("http"),
    url: httpUrlSchema,
    headers: z.record(z.string(), z.string()).optional(),
    ...common,
  }),
  z.strictObject({ type: z.literal("prompt"), prompt: text, model: text.optional(), ...common }),
  z.strictObject({
    type: z.literal("mcp_tool"),
    server: text.optional(),
    tool: text,
    input: z.record(z.string(), z.unknown()).optional(),
    ...common,
  }),
  z.strictObject({ type: z.literal("agent"), agent: text, prompt: text.optional(), ...common }),
]);

export type HookConfig = z.output<typeof hookSchema>;
export type HookOfType<Type extends HookConfig["type"]> = Extract<HookConfig, { type: Type }>;
export type HooksConfig = Partial<Record<HookEventName, HookConfig[]>>;

function eventSchema(event: HookEventName): z.ZodType<HookConfig[] | null | undefined> {
  const hook = hookSchema.superRefine(({ matcher, onFailure }, context) => {
    const refuse = (key: string, message: string): void => context.addIssue({ code: "custom", path: [key], message });
    if (matcher && !NAMED_EVENTS.includes(event)) refuse("matcher", `${event} has no tool or agent name to match`);
    if (onFailure === "block" && !BLOCKABLE_EVENTS.includes(event)) {
      refuse("onFailure", `${event} has no action to block; these have: ${BLOCKABLE_EVENTS.join(", ")}`);
    }
  });
  return z.array(hook).nullish();
}

/** Every spelling stays a key of its own until it is validated, so that a message points at the line as written. */
export const hooksSchema: z.ZodType<HooksConfig> = z.unknown().transform((value, context) => {
  const spelled = Object.keys(isObject(value) ? value : {}).filter((key) => OTHER_SPELLINGS.has(key.toLowerCase()));
  const eventOf = (key: string): HookEventName => OTHER_SPELLINGS.get(key.toLowerCase())!;
  const shape = Object.fromEntries([...HOOK_EVENTS, ...spelled].map((key) => [key, eventSchema(eventOf(key))]));
  const result = validate(z.strictObject(shape), value ?? {});
  if (result.problems) {
    for (const { path, message } of result.problems) context.addIssue({ code: "custom", path: [...path], message });
    return z.NEVER;
  }
  const hooks: HooksConfig = {};
  for (const key of spelled) (hooks[eventOf(key)] ??= []).push(...result.value[key] ?? []);
  return hooks;
});
