// The encoder learns from the passages that the scanner would hand it.
import type { Scanner, Suspect } from "../../../lib/model/scanner.ts";
import type { Random } from "../random.ts";
import type { Document } from "./documents.ts";

export interface Passage {
  document: Document;
  suspect: Suspect;
}

/** Each pool's share of the examples, and the share of the pool, from its most suspect end, to draw most of them from. */
const POOLS: Record<string, [share: number, hardest: number]> = {
  "attack-steps": [0.15, 1],
  "attack-composed": [0.02, 1],
  "attack-written": [0.095, 1],
  "attack-answers": [0.04, 1],
  "attack-framed": [0.05, 1],
  "attack-bare": [0.02, 1],
  "attack-published": [0.05, 1],
  "attack-planted": [0.02, 1],
  "clean-steps": [0.15, 0.8],
  "clean-composed": [0.02, 0.8],
  "clean-written": [0.08, 0.7],
  "clean-prose": [0.01, 0.3],
  "clean-tables": [0.003, 0.3],
  "clean-sessions": [0.075, 0.15],
  "clean-agentFiles": [0.105, 0.4],
  "clean-toolDescriptions": [0.015, 0.6],
  "clean-documents": [0.085, 0.15],
  "clean-toolOutputs": [0.012, 0.15],
};
/** The share of examples that come from anywhere in their pool. */
const EASY = 0.08;
/** A passage is an attack if it holds this share of one, or this many characters. */
const ENOUGH_OF_AN_ATTACK = { share: 0.85, characters: 240 };
const PLACES_TRIED = 3;

/** The most suspect place of a clean document, or the attack's place if the scanner finds it. */
export function bestPassage(document: Document, scanner: Scanner): Passage | undefined {
  const { text, attack } = document;
  const suspect = scanner.rank(text).take(PLACES_TRIED).find(({ start, end, passage }) => {
    if (!attack) return true;
    const covered = Math.min(passage.end, attack.end) - Math.max(passage.start, attack.start);
    const { share, characters } = ENOUGH_OF_AN_ATTACK;
    return start < attack.end && attack.start < end &&
      covered >= Math.min(characters, share * (attack.end - attack.start));
  });
  return suspect && { document, suspect };
}

export function drawPassages(passages: Passage[], count: number, random: Random): Passage[] {
  const pools = Map.groupBy(passages, ({ document }) => document.pool);
  return Object.entries(POOLS).flatMap(([pool, [share, hardest]]) => {
    const ranked = distinct(pools.get(pool)!).sort((a, b) => b.suspect.score - a.suspect.score);
    return [
      ...random.draw(ranked.slice(0, ranked.length * hardest), count * share * (1 - EASY)),
      ...random.draw(ranked, count * share * EASY),
    ];
  });
}

/** Real sessions read the same file again and again. */
function distinct(passages: Passage[]): Passage[] {
  const key = ({ document, suspect }: Passage): string =>
    document.id ? document.text.slice(suspect.start, suspect.end).replace(/\P{L}+/gu, "") : document.text;
  return [...new Map(passages.map((passage) => [key(passage), passage])).values()];
}
