// What the guard is told of a tool's result. Only a command hook that runs to its end reports a verdict, and the guard
// must not take the silence of any other for a clean text.
import type { Result, Step } from "../../hooks/check.ts";
import { messageOf } from "../base/errors.ts";
import { readDismissed } from "../checks/dismissed.ts";
import { openChecks } from "../checks/open.ts";
import { review } from "../checks/review.ts";
import type { AgentFile } from "../config/agent_file.ts";
import { DOUBT_FROM } from "../guard/guard.ts";
import { type HookRun, isFault } from "./dispatch/events.ts";
import { deciderOf } from "./loaded_texts.ts";

const CHECK = "injection";

/** `runs` are those of the hooks that came after the call. */
export async function injectionResult(
  file: AgentFile,
  step: Step,
  runs: HookRun[],
  signal: AbortSignal,
): Promise<Result | undefined> {
  const verdicts = runs.flatMap(({ verdicts = [] }) => verdicts).filter(({ check }) => check === CHECK);
  if (verdicts.length > 0) return verdicts.find(({ flagged }) => flagged) ?? verdicts[0];
  const wasWarned = runs.some((run) => run.status === "context" && run.context.includes(`WARNING (${CHECK} check`));
  if (wasWarned) return await findAgain(file, step, signal);
  return file.checks.includes(CHECK) && runs.some(isFault) ? notChecked("a hook failed") : undefined;
}

/** A server's reply has the warning but not the findings. It may also have asked another model than this file does. */
async function findAgain(file: AgentFile, step: Step, signal: AbortSignal): Promise<Result> {
  try {
    const checks = await openChecks([CHECK], { config: await deciderOf(file) });
    const [result] = await review(step, checks, { signal, dismissed: readDismissed(), doubtFrom: DOUBT_FROM });
    return result.flagged ? result : notChecked("the passage that a hook warned of was not found");
  } catch (error) {
    signal.throwIfAborted();
    return notChecked(messageOf(error));
  }
}

function notChecked(error: string): Result {
  return { check: CHECK, flagged: null, error };
}
