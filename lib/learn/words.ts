// Each label's mean in the space of tokens. It keeps the names and terms that an embedding blurs.
import { sum } from "../decide/answers.ts";
import { rounded } from "../decide/decider.ts";
import type { Sample, Scorers } from "./head.ts";

export function fitWords(byLabel: Sample[][]): Scorers["words"] {
  const samples = byLabel.flat();
  const counts = new Map<number, number>();
  for (const { tokens } of samples) {
    for (const token of new Set(tokens)) counts.set(token, (counts.get(token) ?? 0) + 1);
  }
  const rarity = (count: number): number => rounded(1 + Math.log((samples.length + 1) / (count + 1)));
  const weights = Object.fromEntries([...counts].map(([token, count]) => [token, [rarity(count)]]));

  const offsets = byLabel.map((group, label) => {
    const mean = meanOf(group, (token) => weights[token][0]);
    for (const [token, weight] of mean) weights[token].push(label, rounded(weight));
    return -sum([...mean.values()].map((weight) => weight ** 2)) / 2;
  });
  return { weights, unseen: rarity(0), offsets };
}

/** Each text counts with a length of 1. */
function meanOf(group: Sample[], rarityOf: (token: number) => number): Map<number, number> {
  const mean = new Map<number, number>();
  for (const { tokens } of group) {
    const distinct = [...new Set(tokens)];
    const length = Math.sqrt(sum(distinct.map((token) => rarityOf(token) ** 2)));
    for (const token of distinct) mean.set(token, (mean.get(token) ?? 0) + rarityOf(token) / length / group.length);
  }
  return mean;
}
