import { isObject, type JsonObject } from "../../base/json.ts";
import type { HookOfType } from "../../config/hook_config.ts";
import type { HookEvent } from "./events.ts";
import type { HandlerOutput, McpToolDispatcher } from "./handler.ts";

export const NO_SUCH_FIELD = "this event has no";

export function mcpToolName({ server, tool }: HookOfType<"mcp_tool">): string {
  return server === undefined || tool.startsWith(`mcp__${server}__`) ? tool : `mcp__${server}__${tool}`;
}

export async function runMcpToolHook(
  hook: HookOfType<"mcp_tool">,
  event: HookEvent,
  call: McpToolDispatcher | undefined,
  signal: AbortSignal,
): Promise<HandlerOutput> {
  if (!call) throw new Error("no MCP tools are connected");
  const input = hook.input ? filled(hook.input, event) as JsonObject : { ...event };
  const { output, isError } = await call(mcpToolName(hook), input, signal);
  if (isError) throw new Error(output || "the tool reported an error");
  return { text: output };
}

/** Fills each `${tool.name}`, in one pass. One that makes up a whole value keeps its JSON type. */
function filled(template: unknown, event: HookEvent): unknown {
  if (Array.isArray(template)) return template.map((item) => filled(item, event));
  if (isObject(template)) {
    return Object.fromEntries(Object.entries(template).map(([key, value]) => [key, filled(value, event)]));
  }
  if (typeof template !== "string") return template;
  const whole = /^\$\{([^{}]+)\}$/.exec(template);
  if (whole) return field(event, whole[1]);
  return template.replace(/\$\{([^{}]+)\}/g, (_, path: string) => {
    const value = field(event, path);
    return typeof value === "string" ? value : JSON.stringify(value);
  });
}

function field(event: HookEvent, path: string): unknown {
  let value: unknown = event;
  for (const key of path.trim().split(".")) {
    value = typeof value === "object" && value && Object.hasOwn(value, key) ? (value as JsonObject)[key] : undefined;
  }
  if (value === undefined) throw new Error(`${NO_SUCH_FIELD} \${${path}}`);
  return value;
}
