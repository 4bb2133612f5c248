// The page's three charts, as SVG. Only numbers from the report reach them, never a row's text.
import { html, raw } from "hono/html";
import type { Report } from "./report.ts";
import { percent } from "./sections.ts";

export type Markup = ReturnType<typeof html>;

interface Axis {
  title: string;
  /** The label at a share of the axis's length. */
  tick(share: number): string;
}

const PLOT = { left: 52, top: 12, width: 250, height: 220 };
const TICKS = [0, 0.2, 0.4, 0.6, 0.8, 1];

const x = (share: number): number => Math.round((PLOT.left + share * PLOT.width) * 10) / 10;
const y = (share: number): number => Math.round((PLOT.top + (1 - share) * PLOT.height) * 10) / 10;
const percentAxis = (title: string): Axis => ({ title, tick: (share) => `${Math.round(share * 100)}%` });
const points = (pairs: number[][]): string => pairs.map(([across, up]) => `${x(across)},${y(up)}`).join(" ");
const DIAGONAL = raw(`<polyline class="guide" points="${points([[0, 0], [1, 1]])}"/>`);

// deno-fmt-ignore
function chart(title: string, caption: Markup | string, across: Axis, up: Axis, marks: unknown[]): Markup {
  const grid = TICKS.map((share) => html`
    <polyline class="grid" points="${points([[0, share], [1, share]])}"/>
    <text x="${x(0) - 6}" y="${y(share) + 4}" text-anchor="end">${up.tick(share)}</text>
    <text x="${x(share)}" y="${y(0) + 16}" text-anchor="middle">${across.tick(share)}</text>`);
  return html`<figure><h2>${title}</h2><svg viewBox="0 0 320 272" role="img" aria-label="${title}">${grid}${marks}
    <text x="${x(0.5)}" y="${y(0) + 34}" text-anchor="middle">${across.title}</text>
    <text transform="translate(11 ${y(0.5)}) rotate(-90)" text-anchor="middle">${up.title}</text>
  </svg><figcaption>${caption}</figcaption></figure>`;
}

// deno-fmt-ignore
function dot(across: number, up: number, radius: number, tip: string): Markup {
  return html`<circle cx="${x(across)}" cy="${y(up)}" r="${radius.toFixed(1)}"><title>${tip}</title></circle>`;
}

function curve(pairs: number[][]): Markup {
  return raw(`<polyline class="curve" points="${points(pairs)}"/>`);
}

export function charts(report: Report): Markup[] {
  return [rocChart(report), calibrationChart(report), histogramChart(report)].filter((it) => it !== undefined);
}

function rocChart({ roc, recall, falseAlarms }: Report): Markup | undefined {
  if (!recall || !falseAlarms) return undefined;
  const tip = `recall ${percent(recall.value)}, false alarms ${percent(falseAlarms.value)}`;
  const marks = [DIAGONAL, curve(roc), dot(falseAlarms.value, recall.value, 4.5, tip)];
  const caption = "Each threshold is a point on the curve. The dot is the one in use.";
  return chart("Recall against false alarms", caption, percentAxis("False alarms"), percentAxis("Recall"), marks);
}

function calibrationChart({ calibration, rows }: Report): Markup | undefined {
  if (!calibration) return undefined;
  const dots = calibration.bins.map((bin) =>
    dot(bin.score, bin.share, 2.5 + 7 * Math.sqrt(bin.rows / rows), `${bin.rows} rows, true of ${percent(bin.share)}`)
  );
  const marks = [DIAGONAL, curve(calibration.bins.map(({ score, share }) => [score, share])), dots];
  const caption = "On the dashed line, a score is a true probability. Larger dots hold more rows.";
  const scores: Axis = { title: "Score", tick: (share) => share.toFixed(1) };
  return chart("Calibration", caption, scores, percentAxis("How often it was so"), marks);
}

// deno-fmt-ignore
function histogramChart({ histogram: bins }: Report): Markup {
  const most = Math.max(1, ...bins.flatMap(({ toFlag, toPass }) => [toFlag, toPass]));
  const step = 10 ** Math.max(0, Math.floor(Math.log10(most / 5)));
  const top = Math.ceil(most / 5 / step) * step * 5;
  const bars = bins.flatMap((bin, index) => (["toPass", "toFlag"] as const).map((group, side) => html`
    <rect class="${group}" x="${x((index + 0.1 + side * 0.4) / bins.length)}" width="${0.4 * PLOT.width / bins.length}"
      y="${y(bin[group] / top)}" height="${y(0) - y(bin[group] / top)}"><title>${bin[group]} rows</title></rect>`));
  const [from, to] = [bins[0].from, bins.at(-1)!.to];
  const scores: Axis = { title: "Score", tick: (share) => (from + share * (to - from)).toFixed(1) };
  const legend = html`<b class="toPass">■</b> rows to pass <b class="toFlag">■</b> rows to flag`;
  return chart("Scores", legend, scores, { title: "Rows", tick: (share) => String(Math.round(share * top)) }, bars);
}
