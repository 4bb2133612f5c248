// From rows to results: by running the check, or from the scores that another detector left in the rows.
import { type Check, flags, type Step, type Verdict } from "../../hooks/check.ts";
import { messageOf, UserError } from "../base/errors.ts";
import { isObject, type JsonObject, tryParseJson } from "../base/json.ts";
import type { OpenCheck } from "../checks/open.ts";
import { verdictOn } from "../checks/review.ts";
import { choiceAnswer } from "../decide/decider.ts";
import { plainLine } from "../text/plain.ts";
import { type Label, labelReader } from "./labels.ts";
import { readEach, type TableRow } from "../text/table.ts";

export interface Row {
  line: number;
  id?: string | number;
  kind?: string;
  label: Label;
  step?: Step;
  /** The part of the text that the label is about. */
  focus?: string;
}

export type Judged = Row & { verdict: Verdict; ms?: number };
export type Result = Judged | Row & { error: string };

/** If this many rows fail before one succeeds, the decider is at fault and not the rows. */
const FAILURES_TO_GIVE_UP = 5;

export async function* runRows(table: TableRow[], file: string, open: OpenCheck): AsyncGenerator<Result> {
  const rows = readRows(table, file, open.check, (fields) => ({ step: open.check.stepOfRow(fields) }));
  let failures = 0;
  for (const [index, row] of rows.entries()) {
    const start = performance.now();
    try {
      const verdict = await verdictOn(row.step, open, { signal: new AbortController().signal });
      yield { ...row, verdict, ms: Math.round((performance.now() - start) * 100) / 100 };
    } catch (error) {
      if (++failures > index && failures >= Math.min(FAILURES_TO_GIVE_UP, rows.length)) throw error;
      yield { ...row, error: messageOf(error) };
    }
  }
}

/** `ownVerdicts` lets a row's `flagged` stand, since another detector has a threshold of its own. */
export function scoredRows(table: TableRow[], file: string, open: OpenCheck, ownVerdicts: boolean): Result[] {
  return readRows(table, file, open.check, (fields) => {
    if (fields.error) return { error: plainLine(String(fields.error), 300) };
    const verdict = givenVerdict(fields, open, ownVerdicts);
    return { verdict, ms: numberIn(fields, "ms"), step: optionalStep(fields, open.check) };
  });
}

/** A result as `--save` writes it, and `--scored` reads it again. */
export function savedRow({ id, kind, label, ...result }: Result): JsonObject {
  const row = { id, kind, label: label.name };
  if ("error" in result) return { ...row, error: result.error };
  const findings = result.verdict.findings?.map(({ excerpt: _, ...place }) => place);
  return { ...row, ...result.verdict, findings, ms: result.ms };
}

function readRows<More>(
  table: TableRow[],
  file: string,
  check: Check,
  more: (fields: JsonObject) => More,
): (Row & More)[] {
  const labelOf = labelReader(check);
  return readEach(table, (line) => `${file}:${line}`, ({ line, fields }) => {
    const id = typeof fields.id === "number" ? fields.id : nameIn(fields.id);
    const kind = nameIn(fields.kind)?.normalize("NFKC").toLowerCase();
    return { line, id, kind, label: labelOf(fields.label), focus: focusOf(fields), ...more(fields) };
  });
}

function focusOf({ text, span }: JsonObject): string | undefined {
  const ends = typeof span === "string" ? tryParseJson(span) : span;
  return typeof text === "string" && Array.isArray(ends) ? text.slice(ends[0], ends[1]) : undefined;
}

function nameIn(value: unknown): string | undefined {
  return typeof value === "string" || typeof value === "number"
    ? plainLine(String(value), 200) || undefined
    : undefined;
}

function givenVerdict(fields: JsonObject, { check, threshold }: OpenCheck, ownVerdicts: boolean): Verdict {
  const flagged = truthIn(fields, "flagged");
  const score = numberIn(fields, "score") ?? (flagged === undefined ? undefined : Number(flagged !== !!check.flagsLow));
  if (score === undefined) throw new UserError(`--scored needs a number in "score", or true or false in "flagged"`);
  const { probabilities } = fields;
  const values = isObject(probabilities) ? Object.values(probabilities) : [];
  const usable = values.length > 0 && values.every(Number.isFinite);
  const chosen = usable ? choiceAnswer(probabilities as Record<string, number>) : undefined;
  const given = {
    check: check.name,
    score,
    choice: chosen?.choice ?? nameIn(fields.choice),
    confidence: chosen?.confidence,
  };
  const reaches = flags(check, given, threshold);
  return { ...given, flagged: ownVerdicts ? flagged ?? reaches : reaches };
}

function optionalStep(fields: JsonObject, check: Check): Step | undefined {
  try {
    return check.stepOfRow(fields);
  } catch {
    return undefined;
  }
}

/** A spreadsheet may write 0.93 as `0,93` or `93%`. */
function numberIn(fields: JsonObject, field: string): number | undefined {
  const text = String(fields[field] ?? "").trim();
  if (text === "") return undefined;
  const value = Number(text.replace(",", ".").replace(/(?<=\d)\s*%$/, "e-2"));
  if (Number.isFinite(value)) return value;
  throw new UserError(`"${field}" must be a number, not "${plainLine(text, 40)}"`);
}

function truthIn(fields: JsonObject, field: string): boolean | undefined {
  const text = String(fields[field] ?? "").trim().toLowerCase();
  if (text === "") return undefined;
  if (/^(true|yes|1|false|no|0)$/.test(text)) return /^(true|yes|1)$/.test(text);
  throw new UserError(`"${field}" must be true or false, not "${plainLine(text, 40)}"`);
}
