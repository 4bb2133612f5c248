// The report as one page with no script and nothing to fetch. The `html` tag escapes every value put into it.
import { html, raw } from "hono/html";
import { charts, type Markup } from "./charts.ts";
import type { Report } from "./report.ts";
import { type Outline, outlineOf, type Section } from "./sections.ts";

const LISTED = 10;

const STYLE = `
:root { color-scheme: light dark; --ink: #1c2128; --soft: #59636e; --rule: #d8dee4; --pass: #2f6fde; --flag: #d9690b }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6edf3; --soft: #9ba5b0; --rule: #343b44; --pass: #6ea8ff; --flag: #f5a04c }
}
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); max-width: 66rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.5rem; margin: 0; overflow-wrap: anywhere }
h2 { font-size: 1.05rem; margin: 2rem 0 .25rem }
p, figcaption, thead { color: var(--soft); margin: 0 0 .25rem; font-size: .9rem }
section { overflow-x: auto }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { text-align: left; vertical-align: top; padding: .3rem 1.25rem .3rem 0; border-bottom: 1px solid var(--rule) }
th { font-weight: 600 }
tbody th { width: 10rem }
td:first-child { min-width: 6rem }
td:last-child { overflow-wrap: anywhere; min-width: 14rem }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(18rem, 1fr)); gap: 0 2rem }
figure { margin: 0 }
text { font-size: 11px; fill: var(--soft) }
polyline { fill: none }
.grid { stroke: var(--rule) }
.guide { stroke: var(--soft); stroke-dasharray: 4 4 }
.curve { stroke: var(--pass); stroke-width: 2; stroke-linejoin: round }
circle, .toFlag { fill: var(--flag); color: var(--flag) }
.toPass { fill: var(--pass); color: var(--pass) }
`;

export function reportPage(report: Report): string {
  return outlinePage(outlineOf(report, LISTED), charts(report));
}

// deno-fmt-ignore
export function outlinePage({ title, about, summary, details }: Outline, figures: Markup[] = []): string {
  return String(html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>mm eval: ${title}</title>
<style>${raw(STYLE)}</style>
<h1>${title}</h1>
<p>${about}</p>
${section(summary)}
<div class="charts">${figures}</div>
${details.map(section)}
</html>
`);
}

// deno-fmt-ignore
function section({ title, note, header, rows }: Section): Markup {
  const row = (cells: string[]): Markup =>
    html`<tr>${cells.map((cell, at) => at === 0 && !header ? html`<th>${cell}</th>` : html`<td>${cell}</td>`)}</tr>\n`;
  return html`<section><h2>${title}</h2>${note && html`<p>${note}</p>`}<table>
${header && html`<thead><tr>${header.map((cell) => html`<th>${cell}</th>`)}</tr></thead>`}
<tbody>${rows.map(row)}</tbody></table></section>\n`;
}
