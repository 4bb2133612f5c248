// Cuts an output of any size down to what tells how its command ended, and remembers where the error lines stood.
import { aroundErrorWord, ERROR_WORD, errorLikeness } from "./error_lines.ts";
import type { Place } from "./lines.ts";
import { withoutStyles } from "./terminal.ts";

const BUDGET = 2000;
const ROOM_FOR_ERRORS = 900;
const ERROR_LINE_LIMIT = 180;
/** How many lines of each likeness are kept from the start of the output, and as many from its end. */
const KEPT_AT_EACH_END = 5;
/** A line without an end is taken in pieces, so that memory stays bounded. */
const LONGEST_LINE = 1 << 16;
const GAP = "[...]\n";

export interface Digest {
  /** The last 2,000 characters, with room among them for error lines from further up. */
  text: string;
  /** The lines that show the failure, should there be one. Empty only for a blank output. */
  failureLines: Place[];
}

interface KeptLine extends Place {
  /** The line's number where each lone CR ends one too. */
  lineWithReturns: number;
  /** In the output as it is read: without colours and repeated states of a progress bar. */
  position: number;
}

export class OutputDigest {
  #pending = "";
  #offset = 0;
  #line = 1;
  #lineWithReturns = 1;
  #tail = "";
  #length = 0;
  /** The letters of the last line, if a CR ended it and it is worth nothing once redrawn. */
  #progress?: string;
  #last?: KeptLine;
  readonly #mentions: KeptLine[] = [];
  readonly #reports: KeptLine[] = [];

  push(text: string): void {
    this.#pending += text;
    this.#takeLines(false);
  }

  /** Call it when the output has ended. */
  end(): Digest {
    const endsInReturn = this.#pending.endsWith("\r");
    this.#takeLines(true);
    const hasOnlyReturns = endsInReturn && this.#line === 1;
    const shown = [this.#reports, this.#mentions].find((lines) => lines.length > 0) ?? (this.#last ? [this.#last] : []);
    const failureLines = shown.map(({ line, lineWithReturns, start, end, words }) => (
      { line: hasOnlyReturns ? lineWithReturns : line, start, end, words: words.slice(0, ERROR_LINE_LIMIT) }
    ));
    return { text: this.#text(), failureLines };
  }

  #takeLines(hasEnded: boolean): void {
    const pending = this.#pending;
    const lines = new RegExp(`([^\\r\\n]{0,${LONGEST_LINE}})(\\r?\\n|\\r|)`, "y");
    let taken = 0;
    while (taken < pending.length) {
      const [whole, body, ending] = lines.exec(pending)!;
      // The rest of a line, or the LF of a CRLF, may be in the next chunk.
      if (!hasEnded && lines.lastIndex === pending.length && !ending.endsWith("\n")) break;
      this.#take(body, ending);
      taken += whole.length;
    }
    this.#pending = pending.slice(taken);
  }

  #take(raw: string, ending: string): void {
    const text = withoutStyles(raw);
    const hasErrorWord = ERROR_WORD.test(text);
    if (hasErrorWord) this.#keepErrors(raw, text);
    if (/\S/.test(text)) this.#last = this.#placed(raw, text, 0, text.length);

    // An agent receives every state of a progress bar, so only one that repeats the words of the last is left out.
    const progress = ending === "\r" && !hasErrorWord ? text.replace(/\P{L}/gu, "") : undefined;
    if (progress === undefined || progress !== this.#progress) this.#append(ending ? `${text}\n` : text);
    this.#progress = progress;

    this.#offset += raw.length + ending.length;
    if (ending) this.#lineWithReturns++;
    if (ending.endsWith("\n")) this.#line++;
  }

  #append(text: string): void {
    this.#length += text.length;
    this.#tail += text;
    if (this.#tail.length > BUDGET * 4) this.#tail = this.#tail.slice(-BUDGET);
  }

  /** A long line, such as a page of JSON, can hold several. */
  #keepErrors(raw: string, text: string): void {
    const words = new RegExp(ERROR_WORD, "gi");
    for (let word = words.exec(text); word; word = words.exec(text)) {
      const start = Math.max(0, word.index - ERROR_LINE_LIMIT);
      const end = words.lastIndex = Math.min(text.length, word.index + ERROR_LINE_LIMIT);
      const place = this.#placed(raw, text, start, end);
      const lines = errorLikeness(place.words) === 2 ? this.#reports : this.#mentions;
      place.words = aroundErrorWord(place.words, ERROR_LINE_LIMIT);
      if (lines.some((kept) => kept.words === place.words)) continue;
      if (lines.length === KEPT_AT_EACH_END * 2) lines.splice(KEPT_AT_EACH_END, 1);
      lines.push(place);
    }
  }

  /** Where colours were taken out, the offsets are those of the whole line. */
  #placed(raw: string, text: string, start: number, end: number): KeptLine {
    const isExact = raw.length === text.length;
    return {
      line: this.#line,
      lineWithReturns: this.#lineWithReturns,
      start: this.#offset + (isExact ? start : 0),
      end: this.#offset + (isExact ? end : raw.length),
      words: text.slice(start, end).trim(),
      position: this.#length + start,
    };
  }

  #text(): string {
    const tail = this.#tail.slice(-BUDGET);
    const tailStart = this.#length - BUDGET;
    const kept: KeptLine[] = [];
    let room = ROOM_FOR_ERRORS - GAP.length;
    for (const line of [...this.#reports, ...this.#mentions]) {
      if (line.position >= tailStart + ROOM_FOR_ERRORS || line.words.length >= room) continue;
      kept.push(line);
      room -= line.words.length + 1;
    }
    if (kept.every(({ position }) => position >= tailStart)) return tail;
    const head = kept.sort((a, b) => a.position - b.position).map(({ words }) => `${words}\n`).join("") + GAP;
    return head + tail.slice(head.length);
  }
}

export function digestOutput(output: string): Digest {
  const digest = new OutputDigest();
  digest.push(output);
  return digest.end();
}
