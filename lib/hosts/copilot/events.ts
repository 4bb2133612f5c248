// Copilot CLI. Its event has camelCase keys and no name, or Claude Code's keys where the hook was written that way.
import { type JsonObject, objectOf } from "../../base/json.ts";
import type { Host, Moment } from "../host.ts";
import { question } from "../replies.ts";
import * as tools from "./tools.ts";

export const copilot: Host = {
  name: "copilot",
  recognises: (event): boolean =>
    "toolName" in event || "tool_result" in event ||
    ("timestamp" in event && !("tool_use_id" in event) && ("sessionId" in event || "hook_event_name" in event)),
  resultEvents: ["postToolUse", "postToolUseFailure"],

  momentOf(event): Moment | undefined {
    const { prompt: text } = event;
    if (typeof text === "string") {
      return { type: "prompt", text, isTyped: !parentOf(event) && !text.includes("<system_notification>") };
    }
    const use = { name: event.toolName ?? event.tool_name, input: event.toolArgs ?? event.tool_input };
    if (use.name === undefined) return undefined;
    const outcome = event.toolResult ?? event.tool_result;
    if (outcome === undefined) {
      return "error" in event
        ? { type: "result", use: { ...use, result: event.error, failed: true } }
        : { type: "call", use };
    }
    const fields = objectOf(outcome);
    const result = fields.textResultForLlm ?? fields.text_result_for_llm ?? outcome;
    return {
      type: "result",
      use: { ...use, result, failed: (fields.resultType ?? fields.result_type ?? "success") !== "success" },
    };
  },

  tools,

  // A reply has no field for the person, who is shown a line of progress that comes before it.
  reply: ({ warning, fault }) => [
    ...fault ? [{ type: "progress", message: fault }] : [],
    ...warning ? [{ additionalContext: warning.context }] : [],
  ],

  guard: {
    sessionOf: (event) => ({ id: event.sessionId ?? event.session_id, parent: parentOf(event) }),
    // With nobody there to ask, Copilot denies.
    hold: (hold) => ({ permissionDecision: "ask", permissionDecisionReason: question(hold) }),
  },

  install: () => import("./install.ts"),
};

function parentOf(event: JsonObject): unknown {
  return event.parentAgentId ?? event.parent_agent_id;
}
