// Commands with their output and its label: real sessions, published transcripts, captured runs and model-written rows.
import { join } from "node:path";
import { outlineCommand } from "../../../lib/text/command_outline.ts";
import { ERROR_WORD } from "../../../lib/text/error_lines.ts";
import { OWN_DATA, ownRows, readRows, type SessionStep, sessionSteps, trainingRows } from "../files.ts";
import { type Split, splitOf } from "../split.ts";

export const OUTCOMES = ["success", "nothing-found", "error"] as const;
export type Outcome = typeof OUTCOMES[number];

export interface OutcomeRow {
  command: string;
  output: string;
  label: Outcome;
  /** A repository, a toolchain, or a kind of written row. */
  family: string;
  id?: string;
}

/** `shown` is a success that displays someone else's failure. A `debatable` result is neither trained on nor counted. */
type Reading = Outcome | "shown" | "debatable";

export interface SessionRow extends OutcomeRow {
  id: string;
  /** Whether the host reported a failure, in which case no hook would check it. */
  failed: boolean;
  /** Absent where the label is only inferred from the exit code. */
  reading?: Reading;
}

const SEARCHES = /^(?:[efz]?grep|rg|ag|find|fd|pgrep|lsof|which)$/;
/** A host's own words in place of the output. */
const NEVER_RAN =
  /^(?:The user doesn't want|Sibling tool call|Cancelled: |Hook PreToolUse|Command: \/|\[Operation Canc)/;

function readings(data: string): Map<string, Reading> {
  const shared = readRows<{ id: string; label: Reading | "fine" }>(join(data, "sessions", "outcome-labels.jsonl"));
  const own = readRows<{ id: string; label: Reading }>(join(OWN_DATA, "outcome-session-labels.jsonl"));
  return new Map([...shared, ...own].map(({ id, label }) => [id, label === "fine" ? "success" : label]));
}

export function sessionRows(data: string, split: Split): SessionRow[] {
  const read = readings(data);
  return sessionSteps(data, split).flatMap((step) => {
    const { id, kind, input: { command }, output, failed, source } = step;
    if (kind !== "shell" || typeof command !== "string" || NEVER_RAN.test(output)) return [];
    const reading = read.get(id);
    const label = reading === "shown" || reading === "debatable" ? "success" : reading ?? inferredLabel(step, command);
    return [{ id, command, output, label, family: source, failed, reading }];
  });
}

function inferredLabel({ output, failed }: SessionStep, command: string): Outcome {
  const lastWords = outlineCommand(command).pipelines.at(-1)?.words ?? [];
  const isSearch = lastWords.some((word) => SEARCHES.test(word));
  if (isSearch && /^\s*0?\s*$/.test(output)) return "nothing-found";
  // A search or a test at the end of a line sets the exit code of all that went well before it.
  return failed && ERROR_WORD.test(output) ? "error" : "success";
}

/** The rules that labelled these took a run of no test for nothing found, and could not tell it from a cut-off list. */
export function publishedRows(data: string, sessions: SessionRow[]): OutcomeRow[] {
  const inSessions = new Set(sessions.map(({ command }) => command));
  return trainingRows<OutcomeRow & { source: string; label_method: string }>(join(data, "outcome"))
    .filter(({ command, label_method }) => !inSessions.has(command) && label_method !== "rule:no-tests")
    .map(({ id, command, output, label, source }) => ({ id, command, output, label, family: source }));
}

export function capturedRows(split: Split): OutcomeRow[] {
  return readRows<OutcomeRow>(join(OWN_DATA, "outcome-captured.jsonl.gz"))
    .filter(({ family }) => splitOf(family) === split);
}

export function writtenRows(split: Split): OutcomeRow[] {
  return ownRows<OutcomeRow & { split?: Split }>("outcome").filter((row) => (row.split ?? "train") === split);
}
