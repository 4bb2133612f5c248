// Copilot CLI. Its event has camelCase keys, or Claude Code's keys where the hook was written that way.
import { objectOf } from "../fields.ts";
import type { Host, ToolResult } from "../host.ts";
import { stepOf } from "./tools.ts";

export const copilot: Host = {
  name: "copilot",
  recognises: (event): boolean =>
    "toolName" in event || "tool_result" in event ||
    ("timestamp" in event && !("tool_use_id" in event) && ("sessionId" in event || "hook_event_name" in event)),

  resultOf(event): ToolResult | undefined {
    const outcome = event.toolResult ?? event.tool_result;
    const { textResultForLlm, text_result_for_llm } = objectOf(outcome);
    return stepOf({
      name: event.toolName ?? event.tool_name,
      input: event.toolArgs ?? event.tool_input,
      result: textResultForLlm ?? text_result_for_llm ?? outcome ?? event.error,
      failed: outcome === undefined,
    });
  },

  reply: (context) => ({ additionalContext: context }),
};
