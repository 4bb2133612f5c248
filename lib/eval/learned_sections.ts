// The report on a learned question as titled tables of words.
import type { LearnedReport } from "./learned_report.ts";
import { calibrationRow, flaggingRows, type Outline, percent, rateText, thresholdSection } from "./sections.ts";

const LISTED = 15;

export function learnedOutline(report: LearnedReport): Outline {
  const { question, file, rows, folds, accuracy, baseline, calibration, confusions, mislabelled, check } = report;
  const method = folds ? `${rows} examples, cross-validated in ${folds} folds` : `${rows} rows, the built-in model`;
  const weakestFirst = report.byLabel.toSorted((a, b) => (a.recall?.value ?? 1) - (b.recall?.value ?? 1));
  const rest = ({ length }: unknown[]): string => length > LISTED ? ` ${LISTED} of ${length}; --json has all.` : "";
  return {
    title: `${question} on ${file}`,
    about: check ? `${method}, check ${check.name} at threshold ${check.threshold}` : method,
    summary: {
      title: "Summary",
      note: "Brackets hold 95% intervals.",
      rows: [
        ["Accuracy", rateText(accuracy)],
        ["Commonest label", percent(baseline)],
        ...check ? flaggingRows(check) : [],
        calibrationRow(calibration),
      ],
    },
    details: [
      {
        title: "By label",
        note: `The weakest first: more examples help most there.${rest(weakestFirst)}`,
        header: ["Label", "Found", "Right when chosen"],
        rows: weakestFirst.slice(0, LISTED).map((it) => [it.label, rateText(it.recall), rateText(it.precision)]),
      },
      {
        title: "Confused",
        note: `The commonest first.${rest(confusions)}`,
        header: ["Label", "Taken for", "Rows"],
        rows: confusions.slice(0, LISTED).map(({ label, choice, count }) => [label, choice, String(count)]),
      },
      {
        title: "Perhaps mislabelled",
        note: `Read these: the ${folds ? "other " : ""}examples speak for another label.${rest(mislabelled)}`,
        header: ["Row", "Label", "Looks like", "Text"],
        rows: mislabelled.slice(0, LISTED).map(({ line, label, choice, probability, excerpt }) => [
          `line ${line}`,
          label,
          `${choice} (${probability.toFixed(2)})`,
          excerpt,
        ]),
      },
      thresholdSection(check?.thresholds ?? []),
    ].filter(({ rows }) => rows.length > 0),
  };
}
