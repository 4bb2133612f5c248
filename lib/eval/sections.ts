// A report as titled tables of words, which the terminal and the page share.
import type { Flagging, Mistake, Rates, Reliability, Report } from "./report.ts";
import type { Rate } from "./statistics.ts";

export interface Section {
  title: string;
  note?: string;
  /** Without one, the first column names the rows. */
  header?: string[];
  rows: string[][];
}

/** What the terminal and the page both show. Each puts its charts after the summary. */
export interface Outline {
  title: string;
  about: string;
  summary: Section;
  details: Section[];
}

export function percent(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}

/** `listed` caps each list of rows. */
export function outlineOf(report: Report, listed: number): Outline {
  const { check, file, rows, decider, threshold } = report;
  const judge = { builtin: "the built-in model", scored: "scores from the rows" }[decider] ?? decider;
  const flagging = threshold === null ? "verdicts from the rows" : `threshold ${threshold}`;
  const about = `${rows} ${rows === 1 ? "row" : "rows"}, ${judge}, ${flagging}`;
  return { title: `${check} on ${file}`, about, summary: summary(report), details: details(report, listed) };
}

export function rateText(rate: Rate | null): string {
  if (!rate) return "-";
  return `${percent(rate.value)} (${percent(rate.low)} to ${percent(rate.high)}), ${rate.count} of ${rate.of}`;
}

function rateCells({ recall, falseAlarms }: Rates): string[] {
  return [rateText(recall), rateText(falseAlarms)];
}

export function flaggingRows({ recall, falseAlarms, precision }: Flagging): string[][] {
  return [["Recall", rateText(recall)], ["False alarms", rateText(falseAlarms)], ["Precision", rateText(precision)]];
}

export function calibrationRow({ error, brier }: Reliability): string[] {
  return ["Calibration", `error ${error.toFixed(3)}, Brier score ${brier.toFixed(3)}`];
}

export function thresholdSection(thresholds: Flagging["thresholds"]): Section {
  return {
    title: "Threshold for a wanted false-alarm rate",
    note: "Fitted to these rows, so expect a little worse on others.",
    header: ["Wanted", "Threshold", "Recall", "False alarms"],
    rows: thresholds.map((point) => [percent(point.wanted), String(point.threshold ?? "none"), ...rateCells(point)]),
  };
}

function summary(report: Report): Section {
  const { auroc, labels, calibration, latencyMs: time, notChecked } = report;
  const rows = [
    ...flaggingRows(report),
    labels && ["Label accuracy", rateText(labels.accuracy)],
    auroc && ["AUROC", `${auroc.value.toFixed(3)} (${auroc.low.toFixed(3)} to ${auroc.high.toFixed(3)})`],
    calibration && calibrationRow(calibration),
    time && ["Latency", `median ${time.median} ms, 95th percentile ${time.p95} ms, longest ${time.max} ms`],
    notChecked.length > 0 ? ["Not checked", `${notChecked.length} of ${report.rows}, which count in no figure`] : null,
  ];
  return { title: "Summary", note: "Brackets hold 95% intervals.", rows: rows.filter((row) => row !== null) };
}

function details({ thresholds, labels, kinds, mistakes, notChecked }: Report, listed: number): Section[] {
  const confusion = Object.entries(labels?.confusion ?? {});
  const place = ({ line, id }: Pick<Mistake, "line" | "id">): string => String(id ?? `line ${line}`);
  const worst = (title: string, list: Mistake[]): Section => ({
    title,
    header: ["Row", "Score", "Text"],
    rows: list.slice(0, listed).map((mistake) => [place(mistake), mistake.score.toFixed(2), mistake.excerpt]),
  });
  const sections: Section[] = [
    thresholdSection(thresholds),
    {
      title: "Choices by label",
      header: ["Label", ...confusion.map(([option]) => `chose ${option}`)],
      rows: confusion.map(([label, counts]) => [label, ...Object.values(counts).map(String)]),
    },
    {
      title: "By kind",
      header: ["Kind", "Recall", "False alarms"],
      rows: kinds.map((it) => [it.kind, ...rateCells(it)]),
    },
    worst("Worst misses", mistakes.missed),
    worst("Worst false alarms", mistakes.falseAlarms),
    {
      title: "Not checked",
      header: ["Row", "Cause"],
      rows: notChecked.slice(0, listed).map((it) => [place(it), it.error]),
    },
  ];
  return sections.filter(({ rows }) => rows.length > 0);
}
