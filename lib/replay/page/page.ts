// A replay as one page, with no script and nothing to fetch. Sessions with something to look at come first.
import { html, raw } from "hono/html";
import { concatBytes } from "../../base/streams.ts";
import type { Markup } from "../../eval/charts.ts";
import { plainLine } from "../../text/plain.ts";
import type { Mask } from "../../text/secrets.ts";
import type { Event } from "../replay.ts";
import type { Row } from "../rows.ts";
import { counted, figure, type Totals } from "../totals.ts";
import { toneOf } from "./alert.ts";
import { STYLE } from "./style.ts";
import { bytesOf, Timeline } from "./timeline.ts";

export class Page {
  readonly #notable: Uint8Array[] = [];
  readonly #quiet: Uint8Array[] = [];
  readonly #unread: string[] = [];
  #timeline?: Timeline;
  #sessions = 0;

  constructor(private readonly mask: Mask) {}

  add(event: Event, rows: Row[]): void {
    if (event.type === "unread") this.#unread.push(plainLine(`Not checked: ${event.file}: ${event.cause}`, 1000));
    if (!("session" in event)) return;
    if (event.session !== this.#timeline?.session) {
      this.#endSession();
      this.#timeline = new Timeline(event.session, `s${++this.#sessions}`, this.mask);
    }
    this.#timeline.add(event, rows);
  }

  // deno-fmt-ignore
  end(totals: Totals): Uint8Array {
    this.#endSession();
    const { calls, sessions, warnings, held, warningsByCheck } = totals;
    const tile = (value: string, label: string, check?: string): Markup =>
      html`<div${check && html` class="${toneOf(check)}"`}><b>${value}</b><small>${label}</small></div>`;
    const gaps = totals.gaps().map((gap) => `${gap[0].toUpperCase()}${gap.slice(1)}. `);
    const head = html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>mm replay: ${counted(warnings, "warning")} in ${counted(calls, "call")}</title>
<style>${raw(STYLE)}</style>
<h1>What mm would have said</h1>
<p class="soft">A replay of ${counted(sessions, "saved session")}. Each warning is what the agent would have been told at that point.</p>
<div class="figures">
${tile(figure(calls), "calls read")}
${tile(totals.perThousand(warnings), "warnings per thousand")}
${[...warningsByCheck].map(([check, count]) => tile(figure(count), check, check))}
${held > 0 && tile(figure(held), "held by the guard", "guard")}
</div>
<p class="soft">${gaps}Keys are masked.</p>
${this.#unread.map((line) => html`<p class="soft">${line}</p>\n`)}`;
    return concatBytes([bytesOf(head), ...this.#notable, ...this.#quiet, bytesOf("</html>\n")]);
  }

  #endSession(): void {
    if (this.#timeline) {
      (this.#timeline.hasAlerts ? this.#notable : this.#quiet).push(concatBytes(this.#timeline.end()));
    }
    this.#timeline = undefined;
  }
}
