// What a hook is told, and what came of running it.
import type { JsonObject } from "../../base/json.ts";
import type { CheckReport } from "../../checks/report_line.ts";
import type { HookEventName } from "../../config/hook_config.ts";
import { plainLine } from "../../text/plain.ts";

interface ToolCall {
  name: string;
  input: JsonObject;
}

interface Ask {
  agent: string;
  prompt: string;
}

/** What the loop knows of an event. */
export type HookPayload =
  | { event: "sessionStart"; resumed: boolean }
  | { event: "userPrompt"; prompt: string }
  | { event: "preToolCall"; tool: ToolCall }
  | { event: "postToolCall"; tool: ToolCall; output: string; isError: boolean; exitCode?: number }
  | { event: "preAsk"; ask: Ask }
  | { event: "postAsk"; ask: Ask; answer: string }
  | { event: "preCompact" }
  | { event: "stop"; answer: string }
  | { event: "sessionEnd" };

/** The public JSON that a handler gets. `id` is random, and new for each hook. */
export type HookEvent = HookPayload & { id: string; sessionId: string; cwd: string };

export type HookOutcome =
  | { status: "nothing" }
  | { status: "context"; context: string }
  | { status: "blocked" | "not checked" | "failed" | "skipped"; reason: string }
  | { status: "timed out" };

export type HookRun = HookOutcome & {
  event: HookEventName;
  /** The tool or asked agent, where the event has one. */
  subject?: string;
  /** Names the hook in one plain line, such as `mm check injection`. */
  hook: string;
  /** Of the checks that ran as this hook, with their findings. */
  verdicts?: CheckReport[];
};

/** A line of the `displayHooks` list, safe for a terminal. */
export function describeRun(run: HookRun): string {
  const detail = run.status === "context" ? `${run.context.length} chars` : "reason" in run && run.reason;
  const where = run.subject === undefined ? run.event : `${run.event} ${plainLine(run.subject, 80)}`;
  return `${where} · ${run.hook} → ${run.status}${detail ? ` (${plainLine(detail, 300)})` : ""}`;
}

/** Whether a hook did not do its job. */
export function isFault({ status }: HookOutcome): boolean {
  return status === "failed" || status === "timed out" || status === "not checked";
}
