// Counts how rare each word is, for lib/model/terms.ts.
import { RAREST, RARITY_BUCKETS, RARITY_STEP, rarityBucket, stemsOf } from "../../../lib/model/terms.ts";
import type { Exchange } from "./sources.ts";

/** A word is as common as it is in this many sources, so that one project's favourite stays rare, as a new one's will be. */
const SOURCES = 3;
/** The natural logarithm of how many words pass between two uses of one with rarity 0. */
const COMMONEST = 4;

export function rarityTable(sources: Exchange[][]): Uint8Array {
  const frequencies = sources.map((rows) => {
    const stems = rows.flatMap(({ question, answer }) => stemsOf(`${question}\n${answer}`));
    const frequency = new Float32Array(RARITY_BUCKETS);
    for (const stem of stems) frequency[rarityBucket(stem)] += 1 / stems.length;
    return frequency;
  });
  return Uint8Array.from({ length: RARITY_BUCKETS }, (_, bucket) => {
    const frequency = frequencies.map((ofSource) => ofSource[bucket]).sort((a, b) => b - a)[SOURCES - 1];
    return Math.max(0, Math.min(RAREST, -Math.log(frequency) - COMMONEST)) / RARITY_STEP;
  });
}
