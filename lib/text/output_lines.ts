// The lines of an output that could tell how its command went: both ends, test counts, and those with an error word.
import { errorLikeness, TALLY } from "./error_lines.ts";
import type { Place } from "./lines.ts";

export interface OutputLine extends Place {
  likeness: 0 | 1 | 2;
  isTally: boolean;
  /** Whether `words` are from further along a long line, such as a page of JSON. */
  isInside: boolean;
}

const FIRST_LINES = 3;
const LAST_LINES = 10;
/** Of each likeness, this many different lines are kept from the output's start, and as many from its end. */
const KEPT_AT_EACH_END = 25;

interface Kept<Extra> extends Omit<OutputLine, keyof Place> {
  order: number;
  place: Place & Extra;
}

/** Holds a bounded number of lines, however many are added. `Extra` is whatever the caller wants back with each. */
export class TellingLines<Extra> {
  #count = 0;
  readonly #first: Kept<Extra>[] = [];
  readonly #last: Kept<Extra>[] = [];
  /** By likeness, and then by the line's words without their numbers. */
  readonly #alike: Record<"early" | "late", Map<string, Kept<Extra>>>[] = [0, 1, 2]
    .map(() => ({ early: new Map(), late: new Map() }));

  add(place: Place & Extra, isInside: boolean, hasErrorWord: boolean): void {
    const { words } = place;
    const likeness = hasErrorWord ? errorLikeness(words) : 0;
    const kept = { order: this.#count++, place, likeness, isTally: TALLY.test(words), isInside };
    if (this.#first.length < FIRST_LINES) this.#first.push(kept);
    this.#last[kept.order % LAST_LINES] = kept;
    if (likeness === 0 && !kept.isTally) return;

    const { early, late } = this.#alike[likeness];
    const shape = words.replace(/[1-9]\d*/g, "1");
    if (early.has(shape) || late.has(shape)) return;
    (early.size < KEPT_AT_EACH_END ? early : late).set(shape, kept);
    if (late.size > KEPT_AT_EACH_END) late.delete(late.keys().next().value!);
  }

  /** In the output's order. */
  lines(): (OutputLine & Extra)[] {
    const alike = this.#alike.flatMap(({ early, late }) => [...early.values(), ...late.values()]);
    return [...new Set([...this.#first, ...alike, ...this.#last])]
      .sort((a, b) => a.order - b.order)
      .map(({ place, likeness, isTally, isInside }) => ({ ...place, likeness, isTally, isInside }));
  }
}
