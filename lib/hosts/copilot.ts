// Copilot CLI. Its event has camelCase keys, or Claude Code's keys and tool names where the hook was written that way.
import { exitCodeIn, type Kind, objectOf, toolCall, unpacked } from "./fields.ts";
import type { Host, ToolResult } from "./host.ts";
import { resultText } from "./result_text.ts";

const KINDS: Record<string, Kind> = {
  view: "read",
  Read: "read",
  bash: "shell",
  powershell: "shell",
  Bash: "shell",
  task: "ask",
  Task: "ask",
  Agent: "ask",
};

const SHELL_TRAILER = /\n?<shellId: [\w-]{1,64} completed with exit code (-?\d{1,10})>\s{0,2}$/;

export const copilot: Host = {
  name: "copilot",
  recognises: (event): boolean =>
    "toolName" in event || "tool_result" in event ||
    ("timestamp" in event && !("tool_use_id" in event) && ("sessionId" in event || "hook_event_name" in event)),

  resultOf(event): ToolResult | undefined {
    const input = event.toolArgs ?? event.tool_input;
    const call = toolCall(event.toolName ?? event.tool_name, input, KINDS);
    const result = event.toolResult ?? event.tool_result;
    if (result === undefined) return { ...call, question: undefined, text: resultText(event.error) };
    if (call.kind === "ask" && objectOf(unpacked(input)).mode === "background") return undefined;
    const { textResultForLlm, text_result_for_llm } = objectOf(result);
    const text = resultText(textResultForLlm ?? text_result_for_llm ?? result);
    if (call.kind !== "shell") return { ...call, text };
    const trailer = text.match(SHELL_TRAILER);
    return { ...call, text: text.slice(0, trailer?.index), exitCode: exitCodeIn(trailer) };
  },

  reply: (context) => ({ additionalContext: context }),
};
