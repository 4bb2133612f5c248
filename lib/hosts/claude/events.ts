// Claude Code, and hosts that imitate it.
import { stringOf } from "../fields.ts";
import type { Host, Moment } from "../host.ts";
import { nestedReply, permissionReply, question } from "../replies.ts";
import { isRelayed, reportIn } from "./notification.ts";
import * as tools from "./tools.ts";

export const claude: Host = {
  name: "claude",
  recognises: (event): boolean => typeof event.hook_event_name === "string",
  resultEvents: ["PostToolUse", "PostToolUseFailure"],

  momentOf(event): Moment | undefined {
    const use = { name: event.tool_name, input: event.tool_input };
    switch (event.hook_event_name) {
      case "PreToolUse":
        return { type: "call", use };
      case "PostToolUse":
        return { type: "result", use: { ...use, result: event.tool_response } };
      case "PostToolUseFailure":
        return { type: "result", use: { ...use, result: event.error, failed: true } };
      case "UserPromptSubmit": {
        const text = stringOf(event.prompt) ?? "";
        const step = reportIn(text, stringOf(event.transcript_path));
        if (step) return { type: "report", step };
        const isPersons = !event.agent_id && ["user", "sdk"].includes(stringOf(event.source) ?? "user");
        return { type: "prompt", text, isTyped: isPersons && !isRelayed(text) };
      }
    }
  },

  tools,
  reply: nestedReply,

  guard: {
    // A sub-agent's events carry its parent's id.
    sessionOf: (event) => ({ id: event.session_id }),
    // With nobody there to ask, Claude Code denies.
    hold: (hold) => permissionReply("ask", question(hold)),
  },

  install: () => import("./install.ts"),
};
