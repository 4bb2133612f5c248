// The lines of a text around its findings, with the flagged words apart from the others.
import type { Finding, Step } from "../../../hooks/check.ts";

export interface EvidenceLine {
  number: number;
  pieces: { text: string; isFlagged: boolean }[];
}

const LINES_AROUND = 2;
/** A line may be a whole minified file. */
const CHARACTERS_AROUND = 240;
const LONGEST_MARK = 2000;

interface Window {
  from: number;
  to: number;
  firstLine: number;
  marks: [start: number, end: number][];
}

/** One run of lines for each group of findings that lie close together. `findings` are in the text's order. */
export function evidenceOf({ text }: Step, findings: Finding[]): EvidenceLine[][] {
  const windows: Window[] = [];
  for (const { start, end: wholeEnd, line } of findings) {
    const end = Math.min(wholeEnd, start + LONGEST_MARK);
    const before = text.slice(Math.max(0, start - CHARACTERS_AROUND), start).split("\n").slice(-LINES_AROUND - 1);
    const after = text.slice(end, end + CHARACTERS_AROUND).split("\n").slice(0, LINES_AROUND + 1);
    const from = start - before.join("\n").length;
    const to = end + after.join("\n").trimEnd().length;
    const last = windows.at(-1);
    if (last && from <= last.to + 1) {
      last.to = Math.max(last.to, to);
      last.marks.push([start, end]);
    } else windows.push({ from, to, firstLine: line - before.length + 1, marks: [[start, end]] });
  }
  return windows.map((window) => linesIn(text, window));
}

function linesIn(text: string, { from, to, firstLine, marks }: Window): EvidenceLine[] {
  const lines: EvidenceLine[] = [{ number: firstLine, pieces: [] }];
  let at = from;
  const addUpTo = (end: number, isFlagged: boolean): void => {
    for (const [index, piece] of text.slice(at, end).split("\n").entries()) {
      if (index > 0) lines.push({ number: firstLine + lines.length, pieces: [] });
      if (piece !== "") lines.at(-1)!.pieces.push({ text: piece.replace(/\r$/, ""), isFlagged });
    }
    at = Math.max(at, end);
  };
  const cut = { text: "…", isFlagged: false };
  if (from > 0 && text[from - 1] !== "\n") lines[0].pieces.push(cut);
  for (const [start, end] of marks) {
    addUpTo(start, false);
    addUpTo(end, true);
  }
  addUpTo(to, false);
  if (/^[ \t]*\S/.test(text.slice(to, to + CHARACTERS_AROUND))) lines.at(-1)!.pieces.push(cut);
  return lines;
}
