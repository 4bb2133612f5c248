// What Cursor tells a hook of its tools' results, which for most is a summary without the text.
import { UserError } from "../../base/errors.ts";
import { type JsonObject, objectOf } from "../../base/json.ts";
import { integerOf, type Kind, stringOf, toolCall, toolsNamed, unpacked } from "../fields.ts";
import type { ToolResult, ToolUse } from "../host.ts";
import { resultText } from "../result_text.ts";

// Task is left out: with the shape of its result unknown, a launch cannot be told from an answer.
export const KINDS: Record<string, Kind> = { Read: "read", Shell: "shell" };

export const WATCHED = toolsNamed("Read Grep Shell Fetch WebFetch WebSearch Task FetchMcpResource MCP:.*");

export function stepOf({ name, input, result }: ToolUse): ToolResult {
  const call = toolCall(name, input, KINDS);
  const value = unpacked(result);
  const fields = objectOf(value);
  if (!call.tool.startsWith("MCP:") && isSummary(fields)) {
    if (call.kind !== "read") throw new UserError("Cursor does not show a hook the text of this result");
    return { ...call, target: call.target ?? stringOf(fields.file_path), text: "", textInTarget: true };
  }
  if (call.kind !== "shell") return { ...call, text: resultText(value) };
  return { ...call, text: stringOf(fields.output) ?? resultText(value), exitCode: integerOf(fields.exitCode) };
}

/** What stands in for the result of Read, Grep, Fetch, an MCP resource or a command in the background. */
function isSummary(fields: JsonObject): boolean {
  const hasAny = (...keys: string[]): boolean => keys.some((key) => key in fields);
  return hasAny("content_length", "success", "pattern", "shell_id") && !hasAny("content", "output");
}
