// The events of mm's own agent.
import { expectAfterTool, integerOf, objectOf, stringOf } from "../fields.ts";
import type { Host, ToolResult } from "../host.ts";
import { resultText } from "../result_text.ts";
import { stepOf } from "./tools.ts";

export const mm: Host = {
  name: "mm",
  recognises: (event): boolean =>
    typeof event.event === "string" && ["id", "sessionId", "tool", "ask"].some((key) => key in event),

  resultOf(event): ToolResult {
    expectAfterTool(event.event, ["postToolCall", "postAsk"]);
    if (event.event === "postAsk") {
      const { agent, prompt } = objectOf(event.ask);
      const tool = stringOf(agent) ?? "ask_agent";
      return { kind: "ask", tool, question: stringOf(prompt), text: resultText(event.answer) };
    }
    const { name, input } = objectOf(event.tool);
    return { ...stepOf({ name, input, result: event.output }), exitCode: integerOf(event.exitCode) };
  },

  reply: (context) => ({ context }),
};
