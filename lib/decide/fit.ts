// What to do when a server finds a state too long. Servers count tokens their own way, so only asking tells.
import { UserError } from "../base/errors.ts";
import type { Answer, Decider, Decision } from "./decider.ts";

export class StateTooLong extends UserError {}

/** If this little is still too long, the fault lies with the question or the server's settings. */
const SHORTEST_STATE = 100;
const GAP = "\n[…]\n";

/** Whether `error` is a refusal that a shorter `text` could mend. */
export function worthShortening(error: unknown, text: string): boolean {
  return error instanceof StateTooLong && text.length > SHORTEST_STATE;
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

export interface Ranking<Result> {
  severity(result: Result): number;
  flags(result: Result): boolean;
}

/** The most severe result for the parts of a text. A part that failed is an error, unless another one flags. */
export function worstOf<Result>(results: Result[], errors: unknown[], { severity, flags }: Ranking<Result>): Result {
  if (errors.length > 0 && !results.some(flags)) throw errors[0];
  return results.reduce((worse, result) => severity(result) > severity(worse) ? result : worse);
}

export async function worseHalf<Result>(
  text: string,
  judge: (half: string) => Promise<Result>,
  ranking: Ranking<Result>,
): Promise<Result> {
  const results: Result[] = [];
  const errors: unknown[] = [];
  for (const half of halves(text)) {
    await judge(half).then((result) => results.push(result), (error) => errors.push(error));
  }
  return worstOf(results, errors, ranking);
}

/** Drops the middle until the state fits: a command or a question comes first, and an error or a conclusion last. */
export function cutting(decider: Decider, onCut?: (length: number) => void): Decider {
  return {
    builtin: decider.builtin,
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

/** For a noul that one sentence anywhere makes true: asks about both halves and keeps the higher, so nothing is lost. */
export function splitting(decider: Decider, threshold: number): Decider {
  const highest = ({ answers }: Decision): number =>
    Math.max(...Object.values(answers).map((answer: Answer) => answer.type === "noul" ? answer.noul : 0));
  const ranking: Ranking<Decision> = { severity: highest, flags: (decision) => highest(decision) >= threshold };
  const decide: Decider["decide"] = async (state, questions, signal) => {
    try {
      return await decider.decide(state, questions, signal);
    } catch (error) {
      if (!worthShortening(error, state)) throw error;
      return worseHalf(state, (half) => decide(half, questions, signal), ranking);
    }
  };
  return { builtin: decider.builtin, decide };
}
