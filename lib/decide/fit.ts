// What to do when a server finds a state too long. Servers count tokens their own way, so only asking tells.
import { UserError } from "../base/errors.ts";
import type { Decider } from "./decider.ts";

export class StateTooLong extends UserError {}

/** If this little is still too long, the fault lies with the question or the server's settings. */
const SHORTEST_STATE = 100;
const GAP = "\n[…]\n";

/** Whether `error` is a refusal that a shorter `state` could mend. */
export function worthShortening(error: unknown, state: string): boolean {
  return error instanceof StateTooLong && state.length > SHORTEST_STATE;
}

/** A slice that leaves no half of a surrogate pair at either end, which strict JSON parsers refuse. */
export function wholeSlice(text: string, start: number, end?: number): string {
  return text.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
}

/** Two parts that overlap, so that a sentence at the middle is whole in one. */
export function halves(text: string): [string, string] {
  const length = Math.ceil(text.length * 0.6);
  return [wholeSlice(text, 0, length), wholeSlice(text, -length)];
}

/** Drops the middle until the state fits: a command or a question comes first, and an error or a conclusion last. */
export function cutting(decider: Decider, onCut?: (length: number) => void): Decider {
  return {
    async decide(whole, questions, signal) {
      for (let state = whole;;) {
        try {
          const decision = await decider.decide(state, questions, signal);
          if (state !== whole) onCut?.(state.length);
          return decision;
        } catch (error) {
          if (!worthShortening(error, state)) throw error;
          const end = Math.floor(state.length / 4);
          state = wholeSlice(whole, 0, end) + GAP + wholeSlice(whole, -end);
        }
      }
    },
  };
}
