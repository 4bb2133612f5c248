// What the tools of mm's own agent return.
import { type Kind, toolCall } from "../fields.ts";
import type { ToolResult, ToolUse } from "../host.ts";
import { resultText } from "../result_text.ts";

export const KINDS: Record<string, Kind> = { read_file: "read", bash: "shell", ask_agent: "ask" };

export function stepOf({ name, input, result }: ToolUse): ToolResult {
  return { ...toolCall(name, input, KINDS), text: resultText(result) };
}
