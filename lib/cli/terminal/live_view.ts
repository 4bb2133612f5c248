// The view of a conversation: what a single prompt shows, and also the reply, running commands and the evidence of warnings.
import type { AgentEvent } from "../../agent/events.ts";
import { plainLine } from "../../text/plain.ts";
import { unsettledFrom } from "../../text/secrets.ts";
import { painter } from "../stdio.ts";
import { Alerts } from "./alerts.ts";
import { MarkdownStream } from "./markdown.ts";
import { screen } from "./screen.ts";
import { plainOutput, safeText, View, type ViewOptions } from "./view.ts";

const OUTPUT_ROWS = 10;
/** Enough for those rows, and for a private key to be masked with its first line. */
const KEPT_OUTPUT = 16_384;

const paint = painter("stderr");

export class LiveView extends View {
  /** What was entered during the turn, until the model gets it. */
  readonly unread: { text: string; line: string }[] = [];
  readonly #alerts: Alerts;
  #reply?: MarkdownStream;
  /** Commands run one at a time. */
  #output = "";
  /** The person's own command, whose output they want to see whole. */
  #ownCommand?: string;
  #work?: { doing: string; since: number; clock: ReturnType<typeof setInterval> };
  #isAsking = false;

  constructor(options: ViewOptions, private readonly secrets: string[]) {
    super(options);
    this.#alerts = new Alerts(options.mask);
    screen.activity = (width) => this.#rows(width);
  }

  beginTurn(): void {
    this.#work ??= { doing: "working", since: Date.now(), clock: setInterval(() => screen.drawSoon(), 1000) };
    screen.drawSoon();
  }

  override endTurn(): void {
    clearInterval(this.#work?.clock);
    [this.#work, this.#output] = [undefined, ""];
    this.#endReply();
    super.endTurn();
    screen.draw();
  }

  override show(event: AgentEvent): void {
    if (this.#work) this.#work.doing = event.type === "reasoning" ? "thinking" : "working";
    if (event.type === "toolCall" && event.attached && event.name === "bash") this.#ownCommand = event.id;
    if (event.type === "toolResult") this.#output = "";
    switch (event.type) {
      case "session": {
        if (event.agent) return;
        const what = `${event.resumed ? "resumed " : ""}conversation ${event.id.slice(0, 8)}`;
        return this.line(paint("dim", `${plainLine(event.model, 80)} · ${what} · /help lists keys and commands`));
      }
      case "text":
        return event.agent ? undefined : (this.#reply ??= new MarkdownStream(this.secrets)).push(event.text);
      case "reasoning":
        return screen.drawSoon();
      case "interjection": {
        // What was said at an approval is on the screen already.
        const index = this.unread.findIndex(({ text }) => text === event.text);
        return index < 0 ? undefined : this.echo(this.unread.splice(index, 1)[0].line);
      }
      case "toolOutput":
        this.#output = (this.#output + event.text).slice(-KEPT_OUTPUT);
        return screen.drawSoon();
      case "toolResult":
        if (event.id !== this.#ownCommand) return super.show(event);
        return this.line(plainOutput(event.output, this.options.mask).join("\n") || paint("dim", "  (no output)"));
      case "hold":
        return this.line(this.#alerts.hold(event.reason, event.findingId, screen.width));
      default:
        return super.show(event);
    }
  }

  /** Puts what the person entered in the transcript. */
  echo(line: string): void {
    this.line(`\n${paint("bold", `> ${safeText(line).replaceAll("\n", "\n  ")}`)}`);
  }

  /** A whole reply from earlier. */
  recall(reply: string): void {
    this.show({ type: "text", text: reply });
    this.#endReply();
  }

  override line(text: string): void {
    this.#endReply();
    screen.print(text);
  }

  override async whileAsking<Reply>(ask: () => Promise<Reply>): Promise<Reply> {
    this.#isAsking = true;
    try {
      return await ask();
    } finally {
      this.#isAsking = false;
    }
  }

  protected override warn(context: string, event: AgentEvent & { type: "hook" }): void {
    if (event.agent) this.line(paint("yellow", `[${plainLine(event.agent, 80)}]`));
    this.line(this.#alerts.warning(context, event, screen.width));
  }

  #endReply(): void {
    const reply = this.#reply;
    this.#reply = undefined;
    reply?.end();
  }

  #rows(width: number): string[] {
    if (!this.#work || this.#isAsking) return [];
    const settled = this.#output.slice(0, unsettledFrom(this.#output, this.secrets));
    const output = plainOutput(settled, this.options.mask).slice(-OUTPUT_ROWS);
    const seconds = Math.floor((Date.now() - this.#work.since) / 1000);
    return [
      ...this.#reply?.rows(width) ?? [],
      ...output.map((line) => paint("dim", `  ${line.slice(0, width * 2).replaceAll("\t", "    ")}`)),
      paint("dim", `${this.#work.doing}… ${seconds}s · Ctrl-C stops`),
      ...this.unread.map(({ line }) => paint("dim", `at the next step: ${plainLine(line, width)}`)),
    ];
  }
}
