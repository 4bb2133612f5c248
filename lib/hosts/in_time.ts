// A hook that its host has to end tells nobody: the other checks' warnings are lost, and the guard never hears of the text.
import { UserError } from "../base/errors.ts";
import { type OpenCheck, withoutDeadline } from "../checks/judge.ts";
import { TIMEOUT_SECONDS } from "./install/target.ts";

/** The rest is for this process's start, the other checks and the reply. */
const LONGEST_MS = TIMEOUT_SECONDS * 1000 * 2 / 3;

/** No timer can interrupt the built-in model, so this looks at the clock between parts. A server has its own deadline. */
export function inTimeForHost(open: OpenCheck, longestMs: number = LONGEST_MS): OpenCheck {
  const { judge } = open;
  if (judge.inTime !== withoutDeadline) return open;
  // From its first part: until then another check may have held the thread.
  let deadline: number | undefined;
  const answer: typeof judge.answer = (...asked) => {
    deadline ??= performance.now() + longestMs;
    if (performance.now() >= deadline) throw new UserError("it would take longer than an agent waits for a hook");
    return judge.answer(...asked);
  };
  return { ...open, judge: { ...judge, answer } };
}
