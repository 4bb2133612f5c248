// The events and replies of the modules that `mm hooks install` writes for hosts with plugins. Installed modules outlive
// this version, so keys may be added and none changed.
import type { JsonObject } from "../base/json.ts";
import type { Host, Moment } from "./host.ts";
import { denial, noticeOf, question } from "./replies.ts";

export function pluginHost(name: string, resultEvent: string): Omit<Host, "tools" | "install"> {
  return {
    name,
    recognises: (event): boolean => event.host === name,
    resultEvents: [resultEvent],

    momentOf({ event, prompt, tool, input, result, failed }): Moment {
      if (typeof prompt === "string") return { type: "prompt", text: prompt, isTyped: true };
      return { type: event === resultEvent ? "result" : "call", use: { name: tool, input, result, failed: !!failed } };
    },

    reply: (said) => [{ context: said.warning?.context, notice: noticeOf(said) }],

    guard: {
      sessionOf: ({ session }) => ({ id: session }),
      hold(hold, { canAsk }): JsonObject {
        if (canAsk) return { ask: question(hold), deny: hold.forModel };
        const { person, model } = denial(hold);
        return { notice: person, deny: model };
      },
    },
  };
}
