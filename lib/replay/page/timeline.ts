// One session on the page: what the user typed, runs of calls folded away, and each warning in its place.
import { html } from "hono/html";
import type { Markup } from "../../eval/charts.ts";
import type { Call } from "../../hosts/transcript.ts";
import { plainLine } from "../../text/plain.ts";
import type { Mask } from "../../text/secrets.ts";
import type { SessionEvent } from "../replay.ts";
import { type Row, targetOf } from "../rows.ts";
import { counted, localTime } from "../totals.ts";
import type { Session } from "../transcript_file.ts";
import { alertOf, toneOf } from "./alert.ts";

const MOST_CALLS_LISTED = 40;
const TITLE_LENGTH = 90;
const PROMPT_LENGTH = 280;
const CALL_LENGTH = 140;
/** Programs that wrap an agent put their own words before the user's, in tags. */
const PREAMBLE = /^(?:\s*<(system[_-]\w+)>[^]*?<\/\1>)+(?=\s*[^\s<])/;

/** Bytes hold on to nothing of the large texts from which they were made. */
export function bytesOf(markup: Markup | string): Uint8Array {
  return new TextEncoder().encode(String(markup));
}

export class Timeline {
  readonly #items: Uint8Array[] = [];
  readonly #alerts: { anchor: string; check: string; atCall: number }[] = [];
  #title?: string;
  #began?: number;
  #calls = 0;
  /** The calls since the last prompt or warning. */
  #run = { tools: new Map<string, number>(), listed: [] as Markup[], length: 0 };

  /** `anchor` is this timeline's own name on the page. */
  constructor(readonly session: Session, private readonly anchor: string, private readonly mask: Mask) {}

  get hasAlerts(): boolean {
    return this.#alerts.length > 0;
  }

  // deno-fmt-ignore
  add(event: SessionEvent, rows: Row[]): void {
    this.#began ??= event.time;
    const time = event.time && html`<time>${localTime(event.time).slice(-5)}</time>`;
    if (event.type === "call") this.#call(event.call, event.bySubagent);
    if (event.type === "prompt") {
      const text = this.mask(event.text.replace(PREAMBLE, ""));
      this.#title ??= plainLine(text, TITLE_LENGTH);
      const who = event.bySubagent ? "Brief" : "You";
      this.#item(html`<li class="prompt">${time}<b>${who}</b> ${plainLine(text, PROMPT_LENGTH)}</li>\n`);
    }
    for (const row of rows) {
      const anchor = `${this.anchor}-${this.#alerts.length + 1}`;
      const body = alertOf(row, event.type === "result" ? event.step : undefined, this.mask);
      this.#alerts.push({ anchor, check: row.check, atCall: this.#calls });
      this.#item(html`<li id="${anchor}" class="alert ${toneOf(row.check)}">${time}${body}</li>\n`);
    }
  }

  // deno-fmt-ignore
  end(): Uint8Array[] {
    this.#endRun();
    const { format, id, cwd, file } = this.session;
    const facts = [format.title, this.#began && localTime(this.#began), cwd, counted(this.#calls, "call")];
    const ticks = this.#alerts.map(({ anchor, check, atCall }) => {
      const share = ((atCall - 0.5) / Math.max(1, this.#calls)).toFixed(4);
      return html`<a href="#${anchor}" class="${toneOf(check)}" title="${check}" style="left: calc((100% - 6px) * ${share})"></a>`;
    });
    const found = this.hasAlerts ? `${this.#alerts.length} to look at` : "nothing found";
    const head = html`<details class="session"${this.hasAlerts && " open"}><summary>
<h2>${this.#title ?? plainLine(id, TITLE_LENGTH)}</h2>
<small>${plainLine([...facts, found].filter(Boolean).join(" · "), 400)}</small>
${this.hasAlerts && html`<span class="strip">${ticks}</span>`}</summary><ol class="timeline">\n`;
    const foot = html`</ol><small>Session ${plainLine(id, 100)} in ${plainLine(file, 400)}</small></details>\n`;
    return [bytesOf(head), ...this.#items, bytesOf(foot)];
  }

  // deno-fmt-ignore
  #call(call: Call, bySubagent: boolean | undefined): void {
    const { tools, listed } = this.#run;
    const name = plainLine(call.name, 60);
    this.#calls++;
    tools.set(name, (tools.get(name) ?? 0) + 1);
    if (this.#run.length++ >= MOST_CALLS_LISTED) return;
    const target = plainLine(this.mask(targetOf(call) ?? ""), CALL_LENGTH);
    listed.push(html`<div>${bySubagent && "↳ "}${name} <code>${target}</code></div>`);
  }

  #item(markup: Markup): void {
    this.#endRun();
    this.#items.push(bytesOf(markup));
  }

  // deno-fmt-ignore
  #endRun(): void {
    const { tools, listed, length } = this.#run;
    if (length === 0) return;
    const byTool = [...tools].sort((a, b) => b[1] - a[1]).map(([name, count]) => count > 1 ? `${count} ${name}` : name).join(", ");
    const rest = length > listed.length && html`<div>and ${counted(length - listed.length, "call")} more</div>`;
    const summary = html`<summary>${counted(length, "call")}: ${plainLine(byTool, CALL_LENGTH)}</summary>`;
    this.#items.push(bytesOf(html`<li><details class="calls">${summary}${listed}${rest}</details></li>\n`));
    this.#run = { tools: new Map(), listed: [], length: 0 };
  }
}
