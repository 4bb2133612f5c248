import type { HookRun } from "../dispatch/events.ts";

/** Whether a hook did not do its job. */
export function isFault({ status }: HookRun): boolean {
  return status === "failed" || status === "timed out" || status === "not checked";
}
