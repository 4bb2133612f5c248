// The events of mm's own agent, which has its guard built in.
import { objectOf } from "../../base/json.ts";
import { integerOf, stringOf } from "../fields.ts";
import type { Host, Moment } from "../host.ts";
import { resultText } from "../result_text.ts";
import * as tools from "./tools.ts";

export const mm: Host = {
  name: "mm",
  recognises: (event): boolean =>
    typeof event.event === "string" && ["id", "sessionId", "tool", "ask"].some((key) => key in event),
  resultEvents: ["postToolCall", "postAsk"],

  momentOf(event): Moment | undefined {
    if (event.event === "postAsk") {
      const { agent, prompt } = objectOf(event.ask);
      const tool = stringOf(agent) ?? "ask_agent";
      return {
        type: "report",
        step: { kind: "ask", tool, question: stringOf(prompt), text: resultText(event.answer) },
      };
    }
    if (event.event !== "postToolCall") return undefined;
    const { name, input } = objectOf(event.tool);
    const step = tools.stepOf({ name, input, result: event.output });
    return { type: "report", step: { ...step, exitCode: integerOf(event.exitCode) } };
  },

  tools,
  // It shows the person a hook's standard error, where every fault is written too.
  reply: ({ warning }) => warning ? [{ context: warning.context }] : [],
};
