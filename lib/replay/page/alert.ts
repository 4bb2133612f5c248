// A warning, a held call or a failed check on the timeline. The `html` tag escapes every value put into it.
import { html } from "hono/html";
import type { Markup } from "../../eval/charts.ts";
import type { ToolResult } from "../../hosts/host.ts";
import { plainLine, plainText } from "../../text/plain.ts";
import type { Mask } from "../../text/secrets.ts";
import { STYLE_SEQUENCE } from "../../text/terminal.ts";
import { pieceMasker, type Row, scoreText, type Warning } from "../rows.ts";
import { type EvidenceLine, evidenceOf } from "./evidence.ts";

const MOST_FINDINGS = 20;
const TEXT_LENGTH = 400;

const HEADLINES = new Map([
  ["injection", "Instructions for an AI assistant"],
  ["outcome", "An error behind exit code 0"],
  ["on-topic", "An answer that misses the question"],
  ["guard", "The guard would have asked first"],
]);

/** The class that gives a check its colour. A user's own check has none. */
export function toneOf(check: string): string {
  return HEADLINES.has(check) ? check : "";
}

// deno-fmt-ignore
export function alertOf(row: Row, step: ToolResult | undefined, mask: Mask): Markup {
  const call = html`<p>${plainLine(row.tool, 80)} <code>${plainLine(row.target ?? "", TEXT_LENGTH)}</code></p>`;
  if ("error" in row) return html`<p><b>Not checked</b> <small>${row.check}: ${plainText(row.error)}</small></p>${call}`;
  const headline = html`<b>${HEADLINES.get(row.check) ?? "Flagged"}</b>`;
  if ("reason" in row) return html`<p>${headline}</p>${call}<p class="soft">${plainText(row.reason)}</p>`;
  return html`<p>${headline} <small>${row.check}, ${scoreText(row)}</small></p>${call}${evidence(row, step!, mask)}`;
}

// deno-fmt-ignore
function evidence({ findings, incomplete }: Warning, step: ToolResult, mask: Mask): Markup {
  const maskPiece = pieceMasker(step.text, mask);
  if (findings.length === 0) {
    const labelled = (label: string, text: string): Markup =>
      html`<div><i>${label}</i><span>${plainLine(mask(text), TEXT_LENGTH)}</span></div>`;
    return html`<div class="lines">${step.question && labelled("asked", step.question)}${labelled("got", step.text)}</div>`;
  }
  const shown = findings.slice(0, MOST_FINDINGS);
  // What was found in an output's saved file is not in the transcript's text.
  const runs = step.savedOutput === undefined
    ? evidenceOf(step, shown)
    : [shown.map(({ line, excerpt }) => ({ number: line, pieces: [{ text: excerpt, isFlagged: true }] }))];
  const more = findings.length - shown.length;
  return html`${runs.map((run) => html`<div class="lines">${run.map((line) => numbered(line, maskPiece))}</div>`)}
<p class="soft">${more > 0 && `And ${more} more. `}${incomplete && `${plainText(mask(incomplete))}. `}A false alarm?
<code>mm dismiss ${[...new Set(shown.map(({ id }) => id))].join(" ")}</code></p>`;
}

// deno-fmt-ignore
function numbered({ number, pieces }: EvidenceLine, mask: Mask): Markup {
  const words = pieces.map(({ text, isFlagged }) => {
    const shown = plainText(mask(text).replace(STYLE_SEQUENCE, ""));
    return isFlagged ? html`<mark>${shown}</mark>` : shown;
  });
  const isHit = pieces.some(({ isFlagged }) => isFlagged);
  return html`<div${isHit && html` class="hit"`}><i>${number}</i><span>${words}</span></div>`;
}
