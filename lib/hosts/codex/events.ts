// Codex CLI.
import type { JsonObject } from "../../base/json.ts";
import { stringOf } from "../fields.ts";
import type { Host, Moment } from "../host.ts";
import { denial, nestedReply, permissionReply } from "../replies.ts";
import * as tools from "./tools.ts";

export const codex: Host = {
  name: "codex",
  recognises: (event): boolean => "turn_id" in event,
  resultEvents: ["PostToolUse"],

  momentOf(event): Moment | undefined {
    const use = { name: event.tool_name, input: event.tool_input };
    switch (event.hook_event_name) {
      case "PreToolUse":
        return { type: "call", use };
      case "PostToolUse":
        return { type: "result", use: { ...use, result: event.tool_response } };
      case "UserPromptSubmit":
        return { type: "prompt", text: stringOf(event.prompt) ?? "", isTyped: !event.agent_id };
    }
  },

  tools,
  reply: nestedReply,

  guard: {
    // A sub-agent's events carry its parent's id.
    sessionOf: (event) => ({ id: event.session_id }),
    // Codex takes "ask" for a failed hook, and runs the tool.
    hold(hold): JsonObject {
      const { person, model } = denial(hold);
      return { ...permissionReply("deny", model), systemMessage: person };
    },
  },

  install: () => import("./install.ts"),
};
