// The report of `mm eval`, which --json prints as it is and the terminal and the page both draw.
import { type Check, strengthOf } from "../../hooks/check.ts";
import { ascending, quantile } from "../base/sorted.ts";
import { sum } from "../decide/answers.ts";
import { rounded } from "../decide/decider.ts";
import { plainLine } from "../text/plain.ts";
import type { Judged, Result } from "./results.ts";
import { auroc, type Bin, binned, boundary, type Estimate } from "./statistics.ts";
import { mean, type Rate, rateOf, rocCurve } from "./statistics.ts";

export interface Rates {
  recall: Rate | null;
  falseAlarms: Rate | null;
}

export interface Mistake {
  line: number;
  id?: string | number;
  kind?: string;
  label: string;
  score: number;
  excerpt: string;
}

export interface Flagging extends Rates {
  precision: Rate | null;
  /** A null threshold means that none keeps to the wanted rate and still flags a row. */
  thresholds: ({ wanted: number; threshold: number | null } & Rates)[];
}

export interface Reliability {
  error: number;
  brier: number;
  bins: (Bin & { rows: number; score: number; share: number })[];
}

export interface Report extends Flagging {
  version: 1;
  check: string;
  file: string;
  /** `builtin`, the decider file, or `scored` where the rows brought their scores. */
  decider: string;
  /** Null where the rows brought their verdicts too. */
  threshold: number | null;
  rows: number;
  /** These rows count in no other figure. */
  notChecked: { line: number; id?: string | number; error: string }[];
  auroc: Estimate | null;
  /** For a choice: how often it equals the label, and the counts by label and then by choice. */
  labels: { accuracy: Rate | null; confusion: Record<string, Record<string, number>> } | null;
  kinds: ({ kind: string } & Rates)[];
  calibration: Reliability | null;
  latencyMs: { median: number; p95: number; max: number } | null;
  histogram: (Bin & { toFlag: number; toPass: number })[];
  roc: [number, number][];
  mistakes: { missed: Mistake[]; falseAlarms: Mistake[] };
}

export interface ReportOptions extends Pick<Report, "file" | "decider" | "threshold"> {
  check: Check;
  wantedRates: number[];
}

const MISTAKES_KEPT = 10;
const BINS = 10;
export const EXCERPT_LENGTH = 240;

const toFlag = ({ label }: Judged): boolean => label.shouldFlag;
const toPass = ({ label }: Judged): boolean => !label.shouldFlag;
const isFlagged = ({ verdict }: Judged): boolean => verdict.flagged;
const scoreOf = ({ verdict }: Judged): number => verdict.score;

export function buildReport(results: Result[], { check, wantedRates, ...about }: ReportOptions): Report {
  const rows = results.filter((result): result is Judged => "verdict" in result);
  const suspicion = (row: Judged): number => check.flagsLow ? -scoreOf(row) : scoreOf(row);
  const [positives, negatives] = [toFlag, toPass].map((group) => rows.filter(group).map(suspicion));
  const ranked = [...rows].sort((a, b) => suspicion(a) - suspicion(b));
  const scores = ascending(rows.map(scoreOf));
  const range = { from: Math.min(0, scores[0] ?? 0), to: Math.max(1, scores.at(-1) ?? 1) };
  const times = ascending(rows.flatMap(({ ms }) => ms ?? []));
  const kinds = Map.groupBy(rows.filter(({ kind }) => kind), ({ kind }) => kind!);
  return {
    version: 1,
    check: check.name,
    ...about,
    rows: results.length,
    notChecked: results.flatMap((it) => "error" in it ? [{ line: it.line, id: it.id, error: it.error }] : []),
    ...flaggingOf(rows, check, wantedRates),
    auroc: auroc(positives, negatives),
    labels: labelsOf(rows, check),
    kinds: [...kinds.keys()].sort().map((kind) => ({ kind, ...ratesOf(kinds.get(kind)!, isFlagged) })),
    calibration: range.from === 0 && range.to === 1 && rows.length > 0 ? calibrationOf(rows, check) : null,
    latencyMs: times.length ? { median: quantile(times, 0.5), p95: quantile(times, 0.95), max: times.at(-1)! } : null,
    histogram: binned(rows, scoreOf, range, BINS)
      .map(([bin, held]) => ({ ...bin, toFlag: held.filter(toFlag).length, toPass: held.filter(toPass).length })),
    roc: rocCurve(positives, negatives),
    mistakes: {
      missed: ranked.filter((row) => toFlag(row) && !isFlagged(row)).slice(0, MISTAKES_KEPT).map(mistakeOf),
      falseAlarms: ranked.filter((row) => toPass(row) && isFlagged(row)).reverse().slice(0, MISTAKES_KEPT).map(
        mistakeOf,
      ),
    },
  };
}

export function flaggingOf(rows: Judged[], check: Check, wantedRates: number[]): Flagging {
  return {
    ...ratesOf(rows, isFlagged),
    precision: shareOf(rows.filter(isFlagged), toFlag),
    thresholds: rows.some(toPass) ? wantedRates.map((wanted) => thresholdFor(wanted, rows, check)) : [],
  };
}

function shareOf(rows: Judged[], counts: (row: Judged) => boolean): Rate | null {
  return rateOf(rows.filter(counts).length, rows.length);
}

function ratesOf(rows: Judged[], flagged: (row: Judged) => boolean): Rates {
  return { recall: shareOf(rows.filter(toFlag), flagged), falseAlarms: shareOf(rows.filter(toPass), flagged) };
}

/** The value for --threshold that flags the most rows without passing the wanted false-alarm rate. */
function thresholdFor(wanted: number, rows: Judged[], check: Check): Report["thresholds"][number] {
  const pull = ({ verdict }: Judged): number => (strengthOf(check, verdict) ?? -Infinity) * (check.flagsLow ? -1 : 1);
  const limit = boundary(rows.filter(toPass).map(pull), wanted);
  const flagged = (row: Judged): boolean => pull(row) > limit;
  // A check flags at its threshold and above, or strictly below it.
  const threshold = check.flagsLow ? -limit : ascending(rows.filter(flagged).map(pull))[0];
  return { wanted, threshold: Number.isFinite(threshold) ? threshold : null, ...ratesOf(rows, flagged) };
}

function labelsOf(rows: Judged[], { question }: Check): Report["labels"] {
  if (question.type !== "choice") return null;
  const options = Object.keys(question.criteria);
  const chosen = rows.filter(({ label, verdict }) => verdict.choice !== undefined && options.includes(label.name));
  if (chosen.length === 0) return null;
  const byOption = <Value>(valueOf: (option: string) => Value): Record<string, Value> =>
    Object.fromEntries(options.map((option) => [option, valueOf(option)]));
  return {
    accuracy: shareOf(chosen, ({ label, verdict }) => verdict.choice === label.name),
    confusion: byOption((name) =>
      byOption((choice) =>
        chosen.filter(({ label, verdict }) => label.name === name && verdict.choice === choice).length
      )
    ),
  };
}

function calibrationOf(rows: Judged[], { flagsLow = false }: Check): Reliability {
  return reliabilityOf(rows, scoreOf, (row) => Number(toFlag(row) !== flagsLow));
}

/** Holds each score against how often what it claims was so. */
export function reliabilityOf<Row>(
  rows: Row[],
  scoreOf: (row: Row) => number,
  truth: (row: Row) => number,
): Reliability {
  const bins = binned(rows, scoreOf, { from: 0, to: 1 }, BINS).filter(([, held]) => held.length > 0)
    .map(([bin, held]) => ({
      ...bin,
      rows: held.length,
      score: rounded(mean(held.map(scoreOf))),
      share: rounded(mean(held.map(truth))),
    }));
  return {
    error: rounded(sum(bins.map((bin) => bin.rows * Math.abs(bin.score - bin.share))) / rows.length),
    brier: rounded(mean(rows.map((row) => (scoreOf(row) - truth(row)) ** 2))),
    bins,
  };
}

function mistakeOf({ line, id, kind, label, step, focus, verdict }: Judged): Mistake {
  const { text = "", command, question } = step ?? {};
  const lead = plainLine(command || question || "", EXCERPT_LENGTH / 3);
  // A command's output is judged by its end.
  const body = verdict.findings?.[0]?.excerpt ?? focus ??
    (command ? text.trimEnd().slice(-EXCERPT_LENGTH * 0.6) : text);
  const excerpt = plainLine(lead ? `${lead} → ${body.slice(0, EXCERPT_LENGTH * 8)}` : body, EXCERPT_LENGTH);
  return { line, id, kind, label: label.name, score: verdict.score, excerpt };
}
