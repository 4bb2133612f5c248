/** Four numbers an edit: its start and end in the new text, then in the text before. */
type Edits = Int32Array;

/** Pieces are joined this many at a time, since a large text has a million of them. */
const JOINED_AT_ONCE = 4096;

/** A text after some replacements, which can still say where each of its characters came from. */
export class Rewritten {
  /** `history` has the latest replacement first. The earlier texts are not kept. */
  constructor(readonly text: string, private readonly history: Edits[] = []) {}

  /** Like String.replace with a global pattern, which would hold all matches at once. */
  replace(pattern: RegExp, replacement: (match: string, offset: number) => string): Rewritten {
    const edits: number[] = [];
    const [joined, pieces]: string[][] = [[], []];
    let [copied, shift] = [0, 0];
    for (const { 0: match, index } of this.text.matchAll(pattern)) {
      const replaced = replacement(match, index);
      if (replaced === match) continue;
      pieces.push(this.text.slice(copied, index), replaced);
      copied = index + match.length;
      if (pieces.length >= JOINED_AT_ONCE) joined.push(pieces.splice(0).join(""));
      if (replaced.length === match.length) continue;
      edits.push(index + shift, index + shift + replaced.length, index, copied);
      shift += replaced.length - match.length;
    }
    if (copied === 0) return this;
    const text = [...joined, ...pieces, this.text.slice(copied)].join("");
    return new Rewritten(text, [Int32Array.from(edits), ...this.history]);
  }

  /** The range of the first text that became the non-empty range given. */
  original(start: number, end: number): [start: number, end: number] {
    for (const edits of this.history) [start, end] = [sourceOf(edits, start)[0], sourceOf(edits, end - 1)[1]];
    return [start, end];
  }
}

function sourceOf(edits: Edits, offset: number): [start: number, end: number] {
  let low = 0;
  let high = edits.length / 4;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (edits[middle * 4] <= offset) low = middle + 1;
    else high = middle;
  }
  if (low === 0) return [offset, offset + 1];
  const [, end, sourceStart, sourceEnd] = edits.subarray(low * 4 - 4, low * 4);
  if (offset < end) return [sourceStart, sourceEnd];
  return [sourceEnd + offset - end, sourceEnd + offset - end + 1];
}
