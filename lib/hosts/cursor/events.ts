// Cursor, written from its documentation and the hook runtime in its SDK, and never run against it.
import { type JsonObject, objectOf } from "../../base/json.ts";
import { stringOf, unpacked } from "../fields.ts";
import type { Host, Moment, Session, ToolUse } from "../host.ts";
import { denial, question } from "../replies.ts";
import * as tools from "./tools.ts";

/** The one event at which Cursor acts on "ask", and so the one way to the person that does not end a call. */
const BEFORE_SHELL = "beforeShellExecution";

export const cursor: Host = {
  name: "cursor",
  recognises: (event): boolean =>
    "cursor_version" in event || ("conversation_id" in event && ("tool_name" in event || "hook_event_name" in event)),
  resultEvents: ["postToolUse", "postToolUseFailure"],

  momentOf(event): Moment | undefined {
    const use = event.tool_name === "Shell"
      ? shellUse(objectOf(unpacked(event.tool_input)).command)
      : { name: event.tool_name, input: event.tool_input };
    switch (event.hook_event_name) {
      case BEFORE_SHELL:
        return { type: "call", use: shellUse(event.command) };
      case "beforeMCPExecution":
        return { type: "call", use: { ...use, name: `mcp__${event.mcp_server_name ?? "server"}__${event.tool_name}` } };
      case "preToolUse":
      case "PreToolUse":
        return { type: "call", use };
      case "postToolUse":
      case "PostToolUse":
        return { type: "result", use: { ...use, result: event.tool_output } };
      case "postToolUseFailure":
      case "PostToolUseFailure":
        return { type: "result", use: { ...use, result: event.error_message, failed: true } };
      case "beforeSubmitPrompt":
        return { type: "prompt", text: stringOf(event.prompt) ?? "", isTyped: true };
    }
  },

  tools,

  reply({ warning, fault }, event): JsonObject[] {
    if (warning) return [{ additional_context: warning.context }];
    return event.hook_event_name === BEFORE_SHELL ? [{ permission: "ask", user_message: fault }] : [];
  },

  guard: {
    sessionOf: (event): Session =>
      event.hook_event_name === "subagentStart"
        ? { id: event.subagent_id, parent: event.parent_conversation_id ?? event.conversation_id }
        : { id: event.conversation_id },
    hold(hold, event): JsonObject {
      if (event.hook_event_name === BEFORE_SHELL) {
        return { permission: "ask", user_message: question(hold), agent_message: hold.forModel };
      }
      const { person, model } = denial(hold);
      return { permission: "deny", user_message: person, agent_message: model };
    },
  },

  install: () => import("./install.ts"),
};

/** The events before and after a command have only this in common, and the guard must know them for one call. */
function shellUse(command: unknown): ToolUse {
  return { name: "Shell", input: { command } };
}
