// Cursor, written from its documentation and never run against it.
import { expectAfterTool } from "../fields.ts";
import type { Host, ToolResult } from "../host.ts";
import { stepOf } from "./tools.ts";

export const cursor: Host = {
  name: "cursor",
  recognises: (event): boolean => "cursor_version" in event || ("conversation_id" in event && "tool_name" in event),

  resultOf(event): ToolResult {
    expectAfterTool(event.hook_event_name, ["postToolUse", "postToolUseFailure", "PostToolUse", "PostToolUseFailure"]);
    return stepOf({ name: event.tool_name, input: event.tool_input, result: event.tool_output ?? event.error_message });
  },

  reply: (context) => ({ additional_context: context }),
};
