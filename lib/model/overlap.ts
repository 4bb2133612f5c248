// What a question and an answer share, over the whole of both. It needs no encoder.
import { type Bag, bagOf, namesOf, RAREST, type Rarity, stemsOf } from "./terms.ts";

/** In words. A text's subject is most often named this early. */
const OPENING = 40;
/** Below this, a word is part of any text's grammar. */
const CONTENT_RARITY = 2.5;
const RARE = 6;
/** Letter triples find a word again in another form or language. They matter for short texts alone. */
const TRIPLES_READ = 600;
const KINDS = ["words", "rareWords", "wordPairs", "names", "numbers", "triples"] as const;

export interface Profile extends Record<typeof KINDS[number] | "opening", Bag> {
  /** Its length, and what kind of text it is. */
  shape: number[];
}

export function profileOf(text: string, rarity: Rarity): Profile {
  const stems = stemsOf(text);
  const weigh = (stem: string): number => rarity.of(stem);
  const content = stems.filter((stem) => weigh(stem) >= CONTENT_RARITY);
  const letters = ` ${stemsOf(text.slice(0, TRIPLES_READ)).filter((stem) => weigh(stem) >= CONTENT_RARITY).join(" ")} `;
  const share = (pattern: RegExp): number => Math.sqrt(1 - text.replace(pattern, "").length / (text.length + 1));
  return {
    words: bagOf(stems, weigh),
    opening: bagOf(stems.slice(0, OPENING), weigh),
    rareWords: bagOf(content.filter((stem) => weigh(stem) >= RARE), weigh),
    wordPairs: bagOf(content.slice(1).map((stem, at) => `${content[at]} ${stem}`), () => RAREST / 2),
    names: bagOf(namesOf(text), () => RAREST),
    numbers: bagOf(stems.filter((stem) => /^\d/.test(stem)), weigh),
    triples: bagOf(Array.from({ length: letters.length - 2 }, (_, at) => letters.slice(at, at + 3)), () => 1),
    shape: [
      Math.log1p(stems.length) / 3,
      stems.filter((stem) => weigh(stem) < CONTENT_RARITY).length / (stems.length + 1),
      share(/\d+/g),
      share(/[(){}[\]<>=;_|$\\]+/g),
      share(/[\u00c0-\u024f]+/g),
      share(/[\u0370-\u1fff\u3040-\ud7af]+/g),
    ],
  };
}

/** How many numbers `overlap` gives. */
export const FIGURES = 60;

/** Each runs from 0 to about 2. */
export function overlap(question: Profile, answer: Profile): number[] {
  return [
    ...KINDS.flatMap((kind) => compared(question[kind], answer[kind])),
    ...compared(question.opening, answer.words),
    ...compared(question.words, answer.opening),
    ...question.shape,
    ...answer.shape,
  ];
}

/** Their cosine, how much of each the other has, how much they share, and how much each has of its own. */
function compared(first: Bag, second: Bag): number[] {
  let [product, firstShared, secondShared] = [0, 0, 0];
  for (const [term, weight] of first) {
    const other = second.get(term);
    if (other === undefined) continue;
    product += weight * other;
    firstShared += weight;
    secondShared += other;
  }
  const [firstSize, secondSize] = [sizeOf(first), sizeOf(second)];
  return [
    2 * Math.sqrt(product / (firstSize.length * secondSize.length + 1)),
    2 * Math.sqrt(firstShared / (firstSize.total + 1)),
    2 * Math.sqrt(secondShared / (secondSize.total + 1)),
    Math.log1p(Math.min(firstShared, secondShared)) / 3,
    Math.log1p(Math.max(0, firstSize.total - firstShared)) / 3,
    Math.log1p(Math.max(0, secondSize.total - secondShared)) / 3,
  ];
}

function sizeOf(bag: Bag): { total: number; length: number } {
  let [total, squares] = [0, 0];
  for (const weight of bag.values()) {
    total += weight;
    squares += weight * weight;
  }
  return { total, length: Math.sqrt(squares) };
}
