import { MAX_ROW_LENGTH } from "../base/limits.ts";

export interface Line {
  /** Counts from 1. */
  number: number;
  /** Without its LF or CRLF. Empty where the line is too long. */
  text: string;
  /** The line passed the limit and was dropped. Those after it still come. */
  tooLong: boolean;
}

/** Some words of a text, and where they stand in it. */
export interface Place {
  line: number;
  start: number;
  end: number;
  words: string;
}

/** Counts from 1. A lone CR ends a line only in a text whose lines all end so: elsewhere it redraws one. */
export function lineAt(text: string, offset: number): number {
  const lineEnd = text.endsWith("\r") && !text.includes("\n") ? "\r" : "\n";
  let line = 1;
  for (let at = text.indexOf(lineEnd); at >= 0 && at < offset; at = text.indexOf(lineEnd, at + 1)) line++;
  return line;
}

/** Splits a stream of text into lines, blank ones too, and holds at most `limit` characters. */
export async function* splitLines(
  chunks: AsyncIterable<string> | Iterable<string>,
  limit: number = MAX_ROW_LENGTH,
): AsyncGenerator<Line> {
  let number = 0;
  let text = "";
  let tooLong = false;
  const add = (piece: string): void => {
    tooLong ||= text.length + piece.length > limit;
    text = tooLong ? "" : text + piece;
  };
  const take = (): Line => {
    const line = { number: ++number, text: text.endsWith("\r") ? text.slice(0, -1) : text, tooLong };
    [text, tooLong] = ["", false];
    return line;
  };
  for await (const chunk of chunks) {
    let start = 0;
    for (let end; (end = chunk.indexOf("\n", start)) >= 0; start = end + 1) {
      add(chunk.slice(start, end));
      yield take();
    }
    add(chunk.slice(start));
  }
  if (text !== "" || tooLong) yield take();
}
