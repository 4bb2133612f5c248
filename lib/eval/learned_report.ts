// The report of `mm eval` on a learned question, from answers about rows that the answering head had not seen.
import { flags } from "../../hooks/check.ts";
import type { JsonObject } from "../base/json.ts";
import type { OpenCheck } from "../checks/open.ts";
import { type Answer, type Question, rounded } from "../decide/decider.ts";
import { answerFrom } from "../learn/answer.ts";
import type { Example } from "../learn/examples.ts";
import { labelsOf, YES } from "../learn/labels.ts";
import { plainLine } from "../text/plain.ts";
import { EXCERPT_LENGTH, type Flagging, flaggingOf, type Reliability, reliabilityOf } from "./report.ts";
import { type Rate, rateOf } from "./statistics.ts";

export interface Answered extends Example {
  answer: Answer;
}

export interface Doubtful {
  line: number;
  label: string;
  choice: string;
  /** Of the choice. */
  probability: number;
  excerpt: string;
}

export interface LearnedReport {
  version: 1;
  question: string;
  file: string;
  rows: number;
  /** Null where the rows are not the examples. */
  folds: number | null;
  accuracy: Rate;
  /** The accuracy of always giving the commonest label. */
  baseline: number;
  /** Of the likeliest label's probability, against how often that label was right. */
  calibration: Reliability;
  byLabel: { label: string; recall: Rate | null; precision: Rate | null }[];
  /** The commonest first. */
  confusions: { label: string; choice: string; count: number }[];
  /** The surest first. */
  mislabelled: Doubtful[];
  /** Where a check was named: how its rule would flag these rows. */
  check: ({ name: string; threshold: number } & Flagging) | null;
}

export interface LearnedOptions extends Pick<LearnedReport, "file" | "folds"> {
  id: string;
  question: Question;
  open?: OpenCheck;
  wantedRates: number[];
}

/** A label is in doubt where another is this many times as likely, and at least as likely as all the rest. */
const DOUBTFUL_ODDS = 3;

export function learnedReport(answered: Answered[], options: LearnedOptions): LearnedReport {
  const { id, question, file, folds, open } = options;
  const labels = labelsOf(question);
  const rows = answered.map((row) => {
    const probabilities = probabilitiesOf(row.answer, labels);
    const probability = Math.max(...probabilities);
    const choice = probabilities.indexOf(probability);
    return { ...row, choice, probability, own: probabilities[row.label], isRight: choice === row.label };
  });
  const rightAmong = (some: typeof rows): Rate | null => rateOf(some.filter((row) => row.isRight).length, some.length);
  const named = ({ label, choice }: typeof rows[0]): Pick<Doubtful, "label" | "choice"> => ({
    label: labels[label],
    choice: labels[choice],
  });
  const wrong = rows.filter(({ isRight }) => !isRight);
  const byLabel = labels.map((label, at) => ({
    label,
    recall: rightAmong(rows.filter((row) => row.label === at)),
    precision: rightAmong(rows.filter((row) => row.choice === at)),
  }));
  return {
    version: 1,
    question: id,
    file,
    rows: rows.length,
    folds,
    accuracy: rightAmong(rows)!,
    baseline: rounded(Math.max(...byLabel.map(({ recall }) => recall?.of ?? 0)) / rows.length),
    calibration: reliabilityOf(rows, (row) => row.probability, (row) => Number(row.isRight)),
    byLabel,
    confusions: [...Map.groupBy(wrong, ({ label, choice }) => `${label} ${choice}`).values()]
      .map((same) => ({ ...named(same[0]), count: same.length }))
      .sort((a, b) => b.count - a.count),
    mislabelled: wrong.filter(({ probability, own }) => probability >= Math.max(0.5, DOUBTFUL_ODDS * own))
      .sort((a, b) => b.probability - a.probability)
      .map((row) => ({
        line: row.line,
        ...named(row),
        probability: row.probability,
        excerpt: plainLine(row.text, EXCERPT_LENGTH),
      })),
    check: open ? checkFigures(answered, open, options) : null,
  };
}

/** A row as `--save` writes it. */
export function savedAnswer({ line, label, answer }: Answered, question: Question): JsonObject {
  return { line, label: labelsOf(question)[label], answer };
}

function probabilitiesOf(answer: Answer, labels: string[]): number[] {
  if (answer.type === "noul") return labels.map((_, at) => at === YES ? answer.noul : rounded(1 - answer.noul));
  return labels.map((label, level) => answer.probabilities[answer.type === "choice" ? label : level]);
}

function checkFigures(
  rows: Answered[],
  { check, threshold }: OpenCheck,
  { question, wantedRates }: LearnedOptions,
): LearnedReport["check"] {
  const labels = labelsOf(question);
  // A row is to be flagged if a sure answer of its label would be.
  const counts = (label: number): boolean =>
    check.read(answerFrom(question, labels, labels.map((_, at) => Number(at === label))), undefined).score === 1;
  const toFlag = labels.map((_, label) => counts(label) !== Boolean(check.flagsLow));
  const judged = rows.map(({ line, label, answer }) => {
    const reading = check.read(answer, undefined);
    const verdict = { check: check.name, flagged: flags(check, reading, threshold), ...reading };
    return { line, label: { name: labels[label], shouldFlag: toFlag[label] }, verdict };
  });
  return { name: check.name, threshold, ...flaggingOf(judged, check, wantedRates) };
}
