// What Codex CLI's tools return. It reads files through the shell, and never tells a hook the exit code.
import { type Kind, toolCall, toolsNamed, unpacked } from "../fields.ts";
import type { ToolResult, ToolUse } from "../host.ts";
import { resultText } from "../result_text.ts";

export const KINDS: Record<string, Kind> = { Bash: "shell" };

export const WATCHED = toolsNamed("Bash .*wait_agent read_mcp_resource mcp__.*");

const CUT_MARK = /…\d+ (?:tokens|chars) truncated…/;

export function stepOf({ name, input, result }: ToolUse): ToolResult {
  const call = toolCall(name, input, KINDS);
  // A sub-agent's answer comes as JSON in a string. Its question was in an earlier call.
  const text = resultText(call.tool.endsWith("wait_agent") ? unpacked(result) : result);
  // With `multi_agent_v2` the answer goes to the model by a way that has no hook.
  if (call.tool === "collaborationwait_agent") {
    return { ...call, text, unread: "Codex does not show a hook the answer" };
  }
  return { ...call, text, isCut: CUT_MARK.test(text) || undefined };
}
