// Claude Code, and hosts that imitate it.
import { expectAfterTool } from "../fields.ts";
import { type Host, nestedReply, type ToolResult } from "../host.ts";
import { stepOf } from "./tools.ts";

export const claude: Host = {
  name: "claude",
  recognises: (event): boolean => typeof event.hook_event_name === "string",

  resultOf(event): ToolResult | undefined {
    expectAfterTool(event.hook_event_name, ["PostToolUse", "PostToolUseFailure"]);
    const failed = event.hook_event_name === "PostToolUseFailure";
    return stepOf({
      name: event.tool_name,
      input: event.tool_input,
      result: event.tool_response ?? event.error,
      failed,
    });
  },

  reply: nestedReply,
};
