// Writes the loop's events for a person, line by line on standard error. It is all that a single prompt loads.
import { type AgentEvent, subjectOf } from "../../agent/events.ts";
import { formatDuration } from "../../config/duration.ts";
import { describeRun, isFault } from "../../agent/dispatch/events.ts";
import { plainLine, plainText } from "../../text/plain.ts";
import { type Mask, maskedValue } from "../../text/secrets.ts";
import { withoutStyles } from "../../text/terminal.ts";
import { painter, writeErr } from "../stdio.ts";

const RESULT_LINES = 4;
const DIFF_LINES = 60;
const LINE_WIDTH = 160;

const paint = painter("stderr");

/** Like `plainText`, but emoji and several scripts need their joiners, and a CRLF is just a line break. */
export function safeText(text: string): string {
  return text.replaceAll("\r\n", "\n").split(/([\u200c\u200d])/).map((part, odd) => odd % 2 ? part : plainText(part))
    .join("");
}

/** Without colours, and a progress bar only as it was last drawn. */
export function plainOutput(output: string, mask: Mask): string[] {
  const text = mask(withoutStyles(output)).trimEnd();
  return text === "" ? [] : text.split(/\r*\n/).map((line) => plainText(line.slice(line.lastIndexOf("\r") + 1)));
}

export function paintDiff(diff: string, limit: number = Infinity): string {
  return preview(plainText(diff).trimEnd().split("\n"), limit)
    .map((line) => `  ${paint(line.startsWith("+") ? "green" : line.startsWith("-") ? "red" : "dim", line)}`)
    .join("\n");
}

export interface ViewOptions {
  displayHooks: boolean;
  mask: Mask;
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
  #isThinking = false;

  constructor(protected readonly options: ViewOptions) {}

  show(event: AgentEvent): void {
    const from = senderOf(event);
    const { mask } = this.options;
    switch (event.type) {
      case "reasoning":
        if (this.#showsProgress && !this.#isThinking) writeErr(paint("dim", `${from}thinking…`));
        this.#isThinking = this.#showsProgress;
        return;
      case "usage":
        this.#tokens.input += event.inputTokens;
        this.#tokens.output += event.outputTokens;
        if (!from) this.#tokens.context = event.inputTokens + event.outputTokens;
        return;
      case "toolCall": {
        const subject = plainLine(subjectOf(maskedValue(event.input, mask)), LINE_WIDTH);
        const heading = `${from}${paint("cyan", `● ${plainLine(event.name, 64)}`)} ${subject}`;
        this.#running.set(from + event.id, heading);
        return this.#head(heading);
      }
      case "toolResult":
        // Calls that run side by side end in any order, and a result must stand under its own call.
        if (this.#running.get(from + event.id) !== this.#heading) this.#head(this.#running.get(from + event.id) ?? "");
        this.#running.delete(from + event.id);
        if (event.diff && event.diff !== this.approvedDiff) {
          return this.#progress(paintDiff(mask(event.diff), DIFF_LINES));
        }
        return this.#progress(paint(event.isError ? "red" : "dim", glimpseOf(plainOutput(event.output, mask))));
      case "hook":
        if (event.status === "context" && event.context.startsWith("WARNING")) this.warn(event.context, event);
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

  /** Nothing moves on the screen while the person is asked. */
  whileAsking<Reply>(ask: () => Promise<Reply>): Promise<Reply> {
    return ask();
  }

  protected warn(context: string, event: AgentEvent & { type: "hook" }): void {
    this.line(paint("bold", paint("yellow", this.#safe(senderOf(event) + context))));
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

  #closeLine(): void {
    if (this.#isThinking) writeErr("\n");
    this.#isThinking = false;
  }
}

function senderOf({ agent }: AgentEvent): string {
  return agent ? `[${agent}] ` : "";
}

function glimpseOf(lines: string[]): string {
  return preview(lines, RESULT_LINES).map((line) => `  ${line.slice(0, LINE_WIDTH)}`).join("\n");
}

function preview(lines: string[], limit: number): string[] {
  return lines.length <= limit + 1 ? lines : [...lines.slice(0, limit), `… ${lines.length - limit} more lines`];
}
