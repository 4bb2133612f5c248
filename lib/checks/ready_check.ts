import type { Check, Subject, Verdict } from "../../hooks/check.ts";
import type { Decider } from "../decide/decider.ts";

/** A check joined to its decider and threshold. */
export interface ReadyCheck {
  check: Check;
  threshold: number;
  /** Rejects where the text could not be checked. */
  run(subject: Subject, signal: AbortSignal): Promise<Verdict>;
}

export function readyCheck(check: Check, decider: Decider, threshold: number): ReadyCheck {
  const { questionId: id, question } = check;
  return {
    check,
    threshold,
    run: (subject, signal) =>
      check.run(subject, {
        ask: async (state) => (await decider.decide(state, { [id]: question }, signal)).answers[id],
        builtin: decider.builtin,
        scanner: async () => (await import("../model/load.ts")).loadScanner(),
        threshold,
      }),
  };
}
