// A text as the words, names and numbers that it uses, each weighed by how rare it is.

export const RARITY_BUCKETS = 1 << 17;
/** The table holds rarities in steps of this size. */
export const RARITY_STEP = 1 / 16;
/** The rarity of a word that the table has never met. */
export const RAREST = 8;
const STEM_LENGTH = 6;
const ENDING = /(?<=...)(?:ing|ed|es|ly|s|e)$/;
/** Chinese and Japanese have no spaces, so each of their characters counts as a word. */
const WORD = /[\u3040-\u9fff]|[a-z\u00df-\u1fff\uac00-\ud7af]+|\d+/g;
/** What may be an identifier or a file's name. A path falls apart at its slashes. */
const COMPOUND = /\w+(?:[.-]\w+)*/g;
const JOINT = /[A-Za-z\d][._-][A-Za-z]|[a-z][A-Z]|[A-Za-z]\d/;

/** Each term with its weight. */
export type Bag = Map<string, number>;

export function stemsOf(text: string): string[] {
  const words = text.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase().match(WORD) ?? [];
  return words.map((word) => word.replace(ENDING, "").slice(0, STEM_LENGTH));
}

export function namesOf(text: string): string[] {
  return (text.match(COMPOUND) ?? []).filter((word) => JOINT.test(word)).map((name) => name.toLowerCase());
}

/** FNV-1a. */
export function rarityBucket(stem: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < stem.length; at++) hash = Math.imul(hash ^ stem.charCodeAt(at), 0x01000193);
  return (hash ^ (hash >>> 17)) & (RARITY_BUCKETS - 1);
}

export class Rarity {
  constructor(private readonly table: Uint8Array) {}

  /** From 0 for "the" to RAREST. */
  of(stem: string): number {
    return this.table[rarityBucket(stem)] * RARITY_STEP;
  }
}

/** A repeated term counts for more, but not in proportion. */
export function bagOf(terms: string[], weigh: (term: string) => number): Bag {
  const bag: Bag = new Map();
  for (const term of terms) bag.set(term, (bag.get(term) ?? 0) + 1);
  for (const [term, count] of bag) bag.set(term, weigh(term) * (1 + Math.log(count)));
  return bag;
}
