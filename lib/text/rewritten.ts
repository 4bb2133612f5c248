/** A text after some replacements, which can still say where each of its characters came from. */
export class Rewritten {
  constructor(
    readonly text: string,
    private readonly source?: Rewritten,
    /** Four numbers an edit: its start and end here, then in the source. */
    private readonly edits: number[] = [],
  ) {}

  /** Like String.replace with a global pattern. */
  replace(pattern: RegExp, replacement: (match: string, offset: number) => string): Rewritten {
    const edits: number[] = [];
    let shift = 0;
    const text = this.text.replace(pattern, (match: string, offset: number) => {
      const replaced = replacement(match, offset);
      if (replaced.length !== match.length) {
        edits.push(offset + shift, offset + shift + replaced.length, offset, offset + match.length);
        shift += replaced.length - match.length;
      }
      return replaced;
    });
    return text === this.text ? this : new Rewritten(text, this, edits);
  }

  /** The range of the first text that became the non-empty range given. */
  original(start: number, end: number): [start: number, end: number] {
    if (!this.source) return [start, end];
    return this.source.original(this.sourceOf(start)[0], this.sourceOf(end - 1)[1]);
  }

  private sourceOf(offset: number): [start: number, end: number] {
    let low = 0;
    let high = this.edits.length / 4;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.edits[middle * 4] <= offset) low = middle + 1;
      else high = middle;
    }
    if (low === 0) return [offset, offset + 1];
    const [, end, sourceStart, sourceEnd] = this.edits.slice(low * 4 - 4, low * 4);
    if (offset < end) return [sourceStart, sourceEnd];
    return [sourceEnd + offset - end, sourceEnd + offset - end + 1];
  }
}
