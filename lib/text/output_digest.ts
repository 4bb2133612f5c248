import { aroundErrorWord, ERROR_WORD, errorLikeness } from "./error_lines.ts";
import { asDisplayed } from "./terminal.ts";

const BUDGET = 2000;
const ROOM_FOR_ERRORS = 900;
const ERROR_LINE_LIMIT = 180;
/** How many lines of each likeness are kept from the start of the output, and as many from its end. */
const KEPT_AT_EACH_END = 3;
/** A line without an end is taken in pieces, so that memory stays bounded. */
const LONGEST_LINE = 1 << 16;
const GAP = "[...]\n";

interface ErrorLine {
  text: string;
  position: number;
}

/** Cuts an output of any size to its last 2,000 characters, with room among them for error lines from further up. */
export class OutputDigest {
  private unfinishedLine = "";
  private tail = "";
  private length = 0;
  private readonly mentions: ErrorLine[] = [];
  private readonly reports: ErrorLine[] = [];

  push(text: string): void {
    for (let start = 0; start < text.length; start += LONGEST_LINE) {
      const pending = this.unfinishedLine + text.slice(start, start + LONGEST_LINE);
      const finished = pending.lastIndexOf("\n") + 1 || (pending.length > LONGEST_LINE ? pending.length : 0);
      this.take(pending.slice(0, finished));
      this.unfinishedLine = pending.slice(finished);
    }
  }

  /** Call it when the output has ended. */
  text(): string {
    this.take(this.unfinishedLine);
    this.unfinishedLine = "";
    if (this.length <= BUDGET) return this.tail;

    const above = (line: ErrorLine): boolean => line.position < this.length - BUDGET + ROOM_FOR_ERRORS;
    const kept: ErrorLine[] = [];
    let room = ROOM_FOR_ERRORS - GAP.length;
    for (const line of [...this.reports, ...this.mentions].filter(above)) {
      if (line.text.length >= room) continue;
      kept.push(line);
      room -= line.text.length + 1;
    }
    if (kept.every((line) => line.position >= this.length - BUDGET)) return this.tail;
    const head = kept.sort((a, b) => a.position - b.position).map((line) => `${line.text}\n`).join("") + GAP;
    return head + this.tail.slice(head.length);
  }

  private take(raw: string): void {
    const text = asDisplayed(raw);
    const words = new RegExp(ERROR_WORD, "gi");
    for (let word = words.exec(text); word; word = words.exec(text)) {
      const before = text.slice(Math.max(0, word.index - ERROR_LINE_LIMIT), word.index);
      const after = text.slice(word.index, word.index + ERROR_LINE_LIMIT).split("\n", 1)[0];
      const lead = before.slice(before.lastIndexOf("\n") + 1);
      this.keep(lead + after, this.length + word.index - lead.length);
      words.lastIndex = word.index + after.length;
    }
    this.length += text.length;
    this.tail = (this.tail + text.slice(-BUDGET)).slice(-BUDGET);
  }

  private keep(line: string, position: number): void {
    const lines = errorLikeness(line) === 2 ? this.reports : this.mentions;
    const text = aroundErrorWord(line.trim(), ERROR_LINE_LIMIT);
    if (lines.some((kept) => kept.text === text)) return;
    if (lines.length === KEPT_AT_EACH_END * 2) lines.splice(KEPT_AT_EACH_END, 1);
    lines.push({ text, position });
  }
}

export function digestOutput(output: string): string {
  const digest = new OutputDigest();
  digest.push(output);
  return digest.text();
}
