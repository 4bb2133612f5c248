// Cuts an output of any size down to what tells how its command ended, and remembers where the error lines stood.
import { ERROR_WORD } from "./error_lines.ts";
import { type OutputLine, TellingLines } from "./output_lines.ts";
import { withoutStyles } from "./terminal.ts";

const BUDGET = 2000;
const ROOM_FOR_ERRORS = 900;
/** A longer line, such as a page of JSON, is read in pieces: its start, and the words around each error word. */
const PIECE = 200;
const BEFORE_ERROR_WORD = 50;
/** A line without an end is taken in pieces, so that memory stays bounded. */
const LONGEST_LINE = 1 << 16;
const GAP = "[...]\n";
/** Anything but blanks and the characters of rules and boxes. */
const SAYS_SOMETHING = /[^\s.=_*#~^|+\u2500-\u259f-]/;

export interface Digest {
  /** The last 2,000 characters, with room among them for error lines from further up. */
  text: string;
  /** The lines that could tell how the command went, from anywhere in the output. */
  lines: OutputLine[];
}

interface Whereabouts {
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
  readonly #telling = new TellingLines<Whereabouts>();

  push(text: string): void {
    this.#pending += text;
    this.#takeLines(false);
  }

  /** Call it when the output has ended. */
  end(): Digest {
    const endsInReturn = this.#pending.endsWith("\r");
    this.#takeLines(true);
    const hasOnlyReturns = endsInReturn && this.#line === 1;
    const kept = this.#telling.lines();
    const lines = kept.map(({ lineWithReturns, position: _, ...line }) =>
      hasOnlyReturns ? { ...line, line: lineWithReturns } : line
    );
    return { text: this.#text(kept), lines };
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
    if (SAYS_SOMETHING.test(text)) this.#keepPieces(raw, text, hasErrorWord);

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

  #keepPieces(raw: string, text: string, hasErrorWord: boolean): void {
    const opening = text.length - text.trimStart().length;
    // The opening ends at a blank, so that it cuts no error word in two.
    const blank = text.length > opening + PIECE ? text.lastIndexOf(" ", opening + PIECE) : text.length;
    const openingEnd = blank > opening + PIECE / 2 || blank === text.length ? blank : opening + PIECE;
    this.#keep(raw, text, 0, openingEnd, hasErrorWord);
    if (!hasErrorWord || openingEnd === text.length) return;
    const words = new RegExp(ERROR_WORD, "gi");
    words.lastIndex = openingEnd - BEFORE_ERROR_WORD / 2;
    for (let word = words.exec(text); word; word = words.exec(text)) {
      const start = word.index - BEFORE_ERROR_WORD;
      words.lastIndex = Math.min(text.length, start + PIECE);
      this.#keep(raw, text, start, words.lastIndex, true);
    }
  }

  /** Where colours were taken out, the offsets are those of the whole line. */
  #keep(raw: string, text: string, start: number, end: number, hasErrorWord: boolean): void {
    const isExact = raw.length === text.length;
    const place = {
      line: this.#line,
      lineWithReturns: this.#lineWithReturns,
      start: this.#offset + (isExact ? start : 0),
      end: this.#offset + (isExact ? end : raw.length),
      words: text.slice(start, end).trim(),
      position: this.#length + start,
    };
    this.#telling.add(place, start > 0, hasErrorWord);
  }

  #text(lines: (OutputLine & Whereabouts)[]): string {
    const tail = this.#tail.slice(-BUDGET);
    const tailStart = this.#length - BUDGET;
    const above = lines.filter(({ position }) => position < tailStart + ROOM_FOR_ERRORS);
    const kept: typeof lines = [];
    let room = ROOM_FOR_ERRORS - GAP.length;
    for (const line of [2, 1].flatMap((wanted) => fromBothEnds(above.filter(({ likeness }) => likeness === wanted)))) {
      if (line.words.length >= room) continue;
      kept.push(line);
      room -= line.words.length + 1;
    }
    if (kept.every(({ position }) => position >= tailStart)) return tail;
    const head = kept.sort((a, b) => a.position - b.position).map(({ words }) => `${words}\n`).join("") + GAP;
    return head + tail.slice(head.length);
  }
}

/** The first, the last, the second, and so on inwards. */
function fromBothEnds<Item>(items: Item[]): Item[] {
  return items.map((_, index) => items.at(index % 2 === 0 ? index / 2 : -(index + 1) / 2)!);
}

export function digestOutput(output: string): Digest {
  const digest = new OutputDigest();
  digest.push(output);
  return digest.end();
}
