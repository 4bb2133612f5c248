// Cursor, written from its documentation and never run against it.
import { expectAfterTool, integerOf, type Kind, objectOf, stringOf, toolCall, unpacked } from "../fields.ts";
import type { Host, ToolResult } from "../host.ts";
import { resultText } from "../result_text.ts";

// Task is left out: with the shape of its result unknown, a launch cannot be told from an answer.
const KINDS: Record<string, Kind> = { Read: "read", Shell: "shell" };

export const cursor: Host = {
  name: "cursor",
  recognises: (event): boolean => "cursor_version" in event || ("conversation_id" in event && "tool_name" in event),

  resultOf(event): ToolResult {
    expectAfterTool(event.hook_event_name, ["postToolUse", "postToolUseFailure", "PostToolUse", "PostToolUseFailure"]);
    const call = toolCall(event.tool_name, event.tool_input, KINDS);
    const result = unpacked(event.tool_output ?? event.error_message);
    const fields = objectOf(result);
    if (call.kind === "read" && "content_length" in fields && !("content" in fields)) {
      return { ...call, target: call.target ?? stringOf(fields.file_path), text: "", textInTarget: true };
    }
    if (call.kind !== "shell") return { ...call, text: resultText(result) };
    return { ...call, text: stringOf(fields.output) ?? resultText(result), exitCode: integerOf(fields.exitCode) };
  },

  reply: (context) => ({ additional_context: context }),
};
