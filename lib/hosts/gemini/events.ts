// Gemini CLI.
import { type JsonObject, objectOf } from "../../base/json.ts";
import { stringOf } from "../fields.ts";
import type { Host, Moment } from "../host.ts";
import { denial, nestedReply } from "../replies.ts";
import { typedPart } from "./prompt.ts";
import * as tools from "./tools.ts";

export const gemini: Host = {
  name: "gemini",
  recognises: (event): boolean => ["BeforeAgent", "BeforeTool", "AfterTool"].includes(event.hook_event_name as string),
  resultEvents: ["AfterTool"],

  momentOf(event): Moment {
    const use = { name: event.tool_name, input: event.tool_input };
    if (event.hook_event_name === "AfterTool") return { type: "result", use: { ...use, result: event.tool_response } };
    if (event.hook_event_name === "BeforeAgent") {
      return { type: "prompt", text: typedPart(stringOf(event.prompt) ?? ""), isTyped: true };
    }
    const { server_name: server, tool_name: tool } = objectOf(event.mcp_context);
    return { type: "call", use: server && tool ? { ...use, name: `mcp__${server}__${tool}` } : use };
  },

  tools,
  reply: nestedReply,

  guard: {
    // A sub-agent's events carry its parent's id.
    sessionOf: (event) => ({ id: event.session_id }),
    // Headless, which no event reveals, Gemini CLI hangs on "ask". That answer would also overrule a policy's denial.
    hold(hold): JsonObject {
      const { person, model } = denial(hold);
      return { decision: "deny", reason: model, systemMessage: person };
    },
  },

  install: () => import("./install.ts"),
};
