// Codex CLI.
import { expectAfterTool } from "../fields.ts";
import { type Host, nestedReply, type ToolResult } from "../host.ts";
import { stepOf } from "./tools.ts";

export const codex: Host = {
  name: "codex",
  recognises: (event): boolean => "turn_id" in event,

  resultOf(event): ToolResult {
    expectAfterTool(event.hook_event_name, ["PostToolUse"]);
    return stepOf({ name: event.tool_name, input: event.tool_input, result: event.tool_response });
  },

  reply: nestedReply,
};
