// Draws the loop's events for a person. Everything goes to standard error but the answer's text.
import type { AgentEvent } from "../../agent/events.ts";
import type { JsonObject } from "../../base/json.ts";
import { formatDuration } from "../../config/duration.ts";
import { describeRun, isFault } from "../../agent/dispatch/events.ts";
import { plainLine, plainText } from "../../text/plain.ts";
import type { Mask } from "../../text/secrets.ts";
import { painter, writeErr, writeOut } from "../stdio.ts";

const RESULT_LINES = 4;
const DIFF_LINES = 60;
const LINE_WIDTH = 160;

const paint = painter("stderr");

/** Like `plainText`, but emoji and several scripts need their joiners, and a CRLF is just a line break. */
export function safeText(text: string): string {
  return text.replaceAll("\r\n", "\n").split(/([\u200c\u200d])/).map((part, odd) => odd % 2 ? part : plainText(part))
    .join("");
}

export function paintDiff(diff: string, limit: number = Infinity): string {
  return preview(plainText(diff).trimEnd().split("\n"), limit)
    .map((line) => `  ${paint(line.startsWith("+") ? "green" : line.startsWith("-") ? "red" : "dim", line)}`)
    .join("\n");
}

export class View {
  /** The diff that an approval prompt has just shown, and that the result need not repeat. */
  approvedDiff?: string;
  /** A log gets warnings and faults only. */
  readonly #showsProgress = Deno.stderr.isTerminal();
  readonly #running = new Map<string, string>();
  #heading = "";
  #hookList: string[] = [];
  #tokens = { input: 0, output: 0, context: 0 };
  #openLine?: "text" | "thinking";

  constructor(private readonly options: { interactive: boolean; displayHooks: boolean; mask: Mask }) {}

  show(event: AgentEvent): void {
    const from = event.agent ? `[${event.agent}] ` : "";
    switch (event.type) {
      case "session":
        if (this.options.interactive && !from) {
          const what = `${event.resumed ? "resumed " : ""}conversation ${event.id.slice(0, 8)}`;
          this.line(paint("dim", `${plainLine(event.model, 80)} · ${what} · /help lists keys and commands`));
        }
        return;
      case "text":
        return this.options.interactive && !from ? this.#stream(event.text) : undefined;
      case "reasoning":
        if (this.#showsProgress && !this.#openLine) writeErr(paint("dim", `${from}thinking…`));
        if (this.#showsProgress) this.#openLine ??= "thinking";
        return;
      case "usage":
        this.#tokens.input += event.inputTokens;
        this.#tokens.output += event.outputTokens;
        if (!from) this.#tokens.context = event.inputTokens + event.outputTokens;
        return;
      case "toolCall": {
        const heading = `${from}${paint("cyan", `● ${plainLine(event.name, 64)}`)} ${summaryOf(event.input)}`;
        this.#running.set(from + event.id, heading);
        return this.#head(heading);
      }
      case "toolResult":
        // Calls that run side by side end in any order, and a result must stand under its own call.
        if (this.#running.get(from + event.id) !== this.#heading) this.#head(this.#running.get(from + event.id) ?? "");
        this.#running.delete(from + event.id);
        if (event.diff && event.diff !== this.approvedDiff) return this.#progress(paintDiff(event.diff, DIFF_LINES));
        return this.#progress(paint(event.isError ? "red" : "dim", glimpseOf(event.output)));
      case "hook":
        if (event.status === "context" && event.context.startsWith("WARNING")) {
          this.line(paint("bold", paint("yellow", this.#safe(from + event.context))));
        }
        if (this.options.displayHooks) this.#hookList.push(paint("dim", this.#safe(from + describeRun(event))));
        // Even without the list, a hook that did not do its job must not pass for one that found nothing.
        else if (isFault(event)) this.#notice(from + describeRun(event));
        return;
      case "hold":
        this.line(paint("bold", paint("yellow", `mm: ${this.#safe(`${from}held: ${event.reason}`)}`)));
        if (event.findingId) this.line(paint("dim", `  If that text is harmless: mm dismiss ${event.findingId}`));
        return;
      case "retry":
        return this.#notice(`${from}${event.reason}; trying again in ${formatDuration(event.waitMs)}`);
      case "compacted":
        return this.#notice(`${from}compacted ${event.messagesBefore} messages to ${event.messagesAfter}`);
      case "notice":
        return this.#notice(from + event.message);
      case "error":
        return this.line(paint("red", `mm: ${this.#safe(event.message)}`));
    }
  }

  /** What follows an answer: the hook list and the token counts. */
  endTurn(): void {
    this.#closeLine();
    for (const line of this.#hookList.splice(0)) this.line(line);
    const { input, output, context } = this.#tokens;
    if (input + output > 0) this.#progress(paint("dim", `tokens: ${input} in, ${output} out, ${context} in context`));
    this.#tokens = { input: 0, output: 0, context };
  }

  line(text: string): void {
    this.#closeLine();
    writeErr(`${text}\n`);
  }

  #notice(message: string): void {
    this.line(paint("yellow", `mm: ${this.#safe(message)}`));
  }

  /** For the lines that reach a log too. */
  #safe(text: string): string {
    return plainText(this.options.mask(text));
  }

  #head(heading: string): void {
    this.#progress(this.#heading = heading);
  }

  #progress(text: string): void {
    if (this.#showsProgress) this.line(text);
  }

  #stream(text: string): void {
    if (this.#openLine !== "text") {
      if (!(text = text.trimStart())) return;
      this.#closeLine();
    }
    this.#openLine = "text";
    writeOut(safeText(text));
  }

  #closeLine(): void {
    if (this.#openLine === "text") writeOut("\n");
    if (this.#openLine === "thinking") writeErr("\n");
    this.#openLine = undefined;
  }
}

function summaryOf(input: JsonObject): string {
  const { command, url, pattern, path, agent, prompt, name } = input;
  const main = [command, url, pattern, path, agent, prompt, name].filter((value) => typeof value === "string");
  return plainLine(main.length > 0 ? main.join(" ") : JSON.stringify(input), LINE_WIDTH);
}

function glimpseOf(output: string): string {
  const lines = preview(output.trimEnd().split(/\r?\n/), RESULT_LINES);
  return lines.map((line) => `  ${plainText(line.slice(0, LINE_WIDTH))}`).join("\n");
}

function preview(lines: string[], limit: number): string[] {
  return lines.length <= limit + 1 ? lines : [...lines.slice(0, limit), `… ${lines.length - limit} more lines`];
}
