// Codex CLI. It reads files through the shell, and never tells a hook the exit code.
import { expectAfterTool, toolCall, unpacked } from "../fields.ts";
import { type Host, nestedReply, type ToolResult } from "../host.ts";
import { resultText } from "../result_text.ts";

export const codex: Host = {
  name: "codex",
  recognises: (event): boolean => "turn_id" in event,

  resultOf(event): ToolResult {
    expectAfterTool(event.hook_event_name, ["PostToolUse"]);
    const call = toolCall(event.tool_name, event.tool_input, { Bash: "shell" });
    // A sub-agent's answer comes as JSON in a string. Its question was in an earlier event.
    const response = call.tool.endsWith("wait_agent") ? unpacked(event.tool_response) : event.tool_response;
    return { ...call, text: resultText(response) };
  },

  reply: nestedReply,
};
