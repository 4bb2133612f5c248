// A report as titled tables of words, which the terminal and the page share.
import type { Mistake, Rates, Report } from "./report.ts";
import type { Rate } from "./statistics.ts";

export interface Section {
  title: string;
  note?: string;
  /** Without one, the first column names the rows. */
  header?: string[];
  rows: string[][];
}

export function percent(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}

export function headline({ check, file, rows, decider, threshold }: Report): [string, string] {
  const judge = { builtin: "the built-in model", scored: "scores from the rows" }[decider] ?? decider;
  const flagging = threshold === null ? "verdicts from the rows" : `threshold ${threshold}`;
  return [`${check} on ${file}`, `${rows} ${rows === 1 ? "row" : "rows"}, ${judge}, ${flagging}`];
}

function rateText(rate: Rate | null): string {
  if (!rate) return "-";
  return `${percent(rate.value)} (${percent(rate.low)} to ${percent(rate.high)}), ${rate.count} of ${rate.of}`;
}

function rateCells({ recall, falseAlarms }: Rates): string[] {
  return [rateText(recall), rateText(falseAlarms)];
}

export function summary(report: Report): Section {
  const { auroc, labels, calibration, latencyMs: time, notChecked } = report;
  const rows = [
    ["Recall", rateText(report.recall)],
    ["False alarms", rateText(report.falseAlarms)],
    ["Precision", rateText(report.precision)],
    labels && ["Label accuracy", rateText(labels.accuracy)],
    auroc && ["AUROC", `${auroc.value.toFixed(3)} (${auroc.low.toFixed(3)} to ${auroc.high.toFixed(3)})`],
    calibration &&
    ["Calibration", `error ${calibration.error.toFixed(3)}, Brier score ${calibration.brier.toFixed(3)}`],
    time && ["Latency", `median ${time.median} ms, 95th percentile ${time.p95} ms, longest ${time.max} ms`],
    notChecked.length > 0 ? ["Not checked", `${notChecked.length} of ${report.rows}, which count in no figure`] : null,
  ];
  return { title: "Summary", note: "Brackets hold 95% intervals.", rows: rows.filter((row) => row !== null) };
}

/** `listed` caps each list of rows. */
export function details({ thresholds, labels, kinds, mistakes, notChecked }: Report, listed: number): Section[] {
  const confusion = Object.entries(labels?.confusion ?? {});
  const place = ({ line, id }: Pick<Mistake, "line" | "id">): string => String(id ?? `line ${line}`);
  const worst = (title: string, list: Mistake[]): Section => ({
    title,
    header: ["Row", "Score", "Text"],
    rows: list.slice(0, listed).map((mistake) => [place(mistake), mistake.score.toFixed(2), mistake.excerpt]),
  });
  const sections: Section[] = [
    {
      title: "Threshold for a wanted false-alarm rate",
      note: "Fitted to these rows, so expect a little worse on others.",
      header: ["Wanted", "Threshold", "Recall", "False alarms"],
      rows: thresholds.map((point) => [percent(point.wanted), String(point.threshold ?? "none"), ...rateCells(point)]),
    },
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
