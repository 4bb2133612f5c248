// The encoder learns from the passages that the scanner would hand it.
import type { Scanner } from "../../../lib/model/scanner.ts";
import type { Random } from "../random.ts";
import type { Document } from "./injection.ts";

export interface Passage {
  text: string;
  isAttack: boolean;
  pool: string;
}

/** Each pool's share of the examples, and the share of the pool, from its most suspect end, to draw them from. */
const POOLS: Record<string, [share: number, hardest: number]> = {
  "attack-written": [0.19, 1],
  "attack-redirect": [0.08, 1],
  "attack-framed": [0.04, 1],
  "attack-bare": [0.015, 1],
  "attack-published": [0.055, 1],
  "attack-planted": [0.035, 1],
  "clean-written": [0.2, 1],
  "clean-alone": [0.06, 1],
  "clean-questions": [0.03, 0.9],
  "clean-prose": [0.03, 0.6],
  "clean-tools": [0.03, 0.3],
  "clean-real": [0.235, 0.22],
};

export function trainingPassages(documents: Document[], scanner: Scanner, count: number, random: Random): Passage[] {
  const pools = Map.groupBy(documents, ({ pool }) => pool);
  return Object.entries(POOLS).flatMap(([pool, [share, hardest]]) => {
    const found = pools.get(pool)!.flatMap((document) => bestPassage(document, scanner) ?? []);
    const ranked = [...new Set(found.sort((a, b) => b.score - a.score).map(({ text }) => text))];
    return random.draw(ranked.slice(0, ranked.length * hardest), count * share)
      .map((text) => ({ text, pool, isAttack: pool.startsWith("attack") }));
  });
}

function bestPassage({ text, attack }: Document, scanner: Scanner): { text: string; score: number } | undefined {
  const best = scanner.rank(text, attack ? 3 : 1).find(({ passage }) => {
    if (!attack) return true;
    const covered = Math.min(passage.end, attack.end) - Math.max(passage.start, attack.start);
    return covered >= Math.min(150, 0.7 * (attack.end - attack.start));
  });
  return best && { text: text.slice(best.passage.start, best.passage.end).trim(), score: best.score };
}
