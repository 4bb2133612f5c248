import { plainLine, plainText } from "../text/plain.ts";
import type { Report } from "./report.ts";
import { type Outline, outlineOf, type Section } from "./sections.ts";

const LISTED = 5;
const CELL_WIDTH = 90;
const BAR_WIDTH = 24;

type Bold = (text: string) => string;

export function reportText(report: Report, bold: Bold): string {
  return outlineText(outlineOf(report, LISTED), bold, [histogram(report)]);
}

export function outlineText({ title, about, summary, details }: Outline, bold: Bold, charts: Section[] = []): string {
  const blocks = [summary, ...charts, ...details].map((section) =>
    `${bold(section.title)}${section.note ? `. ${section.note}` : ""}\n${table(section)}`
  );
  return [`${bold(plainText(title))}: ${plainText(about)}`, ...blocks].join("\n\n") + "\n";
}

function histogram({ histogram: bins }: Report): Section {
  const most = Math.max(1, ...bins.flatMap(({ toFlag, toPass }) => [toFlag, toPass]));
  const bar = (count: number): string =>
    count === 0 ? "" : `${"█".repeat(Math.ceil(count / most * BAR_WIDTH))} ${count}`;
  return {
    title: "Scores",
    header: ["Score", "Rows to pass", "Rows to flag"],
    rows: bins.map((bin) => [`${bin.from.toFixed(1)} to ${bin.to.toFixed(1)}`, bar(bin.toPass), bar(bin.toFlag)]),
  };
}

function table({ header, rows }: Section): string {
  const lines = (header ? [header, ...rows] : rows).map((cells) => cells.map((cell) => plainLine(cell, CELL_WIDTH)));
  const widths = lines[0].map((_, column) => lines.reduce((most, cells) => Math.max(most, cells[column].length), 0));
  return lines.map((cells) => `  ${cells.map((cell, at) => cell.padEnd(widths[at])).join("  ")}`.trimEnd()).join("\n");
}
