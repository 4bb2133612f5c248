// Gemini CLI.
import { type Host, nestedReply } from "../host.ts";
import { stepOf } from "./tools.ts";

export const gemini: Host = {
  name: "gemini",
  recognises: (event): boolean => event.hook_event_name === "AfterTool",
  resultOf: (event) => stepOf({ name: event.tool_name, input: event.tool_input, result: event.tool_response }),
  reply: nestedReply,
};
