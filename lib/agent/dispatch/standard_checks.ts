// The three checks beside a file's own hooks. Those that are due at a call run as one more command hook, and are
// reported one by one.
import { type CheckName, DEFAULT_HOOK_TIMEOUT, type HookConfig, type HooksConfig } from "../../config/hook_config.ts";
import type { CheckReport } from "../../checks/report_line.ts";
import { isChecked } from "../tools/traits.ts";
import type { HookOutcome, HookPayload, HookRun } from "./events.ts";
import { hooksFor } from "./matching.ts";

const IS_DUE: Record<CheckName, (payload: HookPayload) => boolean> = {
  "injection": (payload) => payload.event === "postToolCall" && isChecked(payload.tool.name),
  "outcome": (payload) => payload.event === "postToolCall" && payload.tool.name === "bash",
  "on-topic": (payload) => payload.event === "postAsk",
};

/** What follows `mm check` or `"$MM_BIN" check` in a shell line. */
const CHECK_ARGUMENTS = /(?:\bmm|MM_BIN\}?)["']?\s+check\s([^;|&\n]*)/g;
const HOOK_ROUTE = /\/v1\/hook\/([^/?#]+)/g;

/** Those of `checks` that apply to this event, less any that a hook of the file runs on the same text. */
export function dueChecks(
  checks: readonly CheckName[],
  hooks: HooksConfig,
  payload: HookPayload,
  aliases: readonly string[],
): CheckName[] {
  const due = checks.filter((name) => IS_DUE[name](payload));
  const named = [...hooksFor(hooks, payload, aliases), ...hooksOnSameAnswer(hooks, payload)].flatMap(wordsOfCheck);
  return due.filter((name) => !named.includes(name));
}

/** An ask is a tool call too, so its answer passes two events. */
function hooksOnSameAnswer(hooks: HooksConfig, payload: HookPayload): HookConfig[] {
  if (payload.event === "postAsk") {
    return hooksFor(hooks, { event: "postToolCall", tool: { name: "ask_agent" } });
  }
  if (payload.event !== "postToolCall" || payload.tool.name !== "ask_agent") return [];
  return hooksFor(hooks, { event: "postAsk", ask: { agent: String(payload.tool.input.agent) } });
}

function wordsOfCheck(hook: HookConfig): string[] {
  if (hook.type !== "command" && hook.type !== "http") return [];
  const found = hook.type === "command" ? hook.command.matchAll(CHECK_ARGUMENTS) : hook.url.matchAll(HOOK_ROUTE);
  return [...found].flatMap(([, words]) => words.split(/[\s,"']+/));
}

export function hookOfChecks(names: CheckName[]): HookConfig {
  return { type: "command", command: commandOf(names), timeout: DEFAULT_HOOK_TIMEOUT, onFailure: "ignore" };
}

/** The run of `hookOfChecks(names)`, as if each check had been a hook of its own. */
export function runOfEach(names: CheckName[], run: HookRun): HookRun[] {
  const { event, subject, verdicts } = run;
  // MM_BIN may be another program, whose one reply cannot be shared out.
  if (!verdicts && run.status === "context") return [run];
  return names.map((name) => {
    const hook = commandOf([name]);
    if (!verdicts) return { ...run, hook };
    const verdict = verdicts.find(({ check }) => check === name);
    return { event, subject, hook, ...outcomeOf(verdict), verdicts: verdict && [verdict] };
  });
}

function outcomeOf(verdict: CheckReport | undefined): HookOutcome {
  if (verdict?.flagged === null) return { status: "not checked", reason: verdict.error };
  return verdict?.warning ? { status: "context", context: verdict.warning } : { status: "nothing" };
}

function commandOf(names: CheckName[]): string {
  return `mm check ${names.join(",")}`;
}
