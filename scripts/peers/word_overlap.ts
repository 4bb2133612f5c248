// The on-topic baseline: the share of the question's words that the answer repeats, rare words counting for more.
import { sum } from "../../lib/decide/answers.ts";

const STEM_LENGTH = 5;
/** An answer such as "No." or "Paris" repeats nothing and may still be right, so it is given the middle. */
const FEWEST_WORDS = 4;

/** `texts` tell which words are rare. No label is read. */
export function wordOverlap(texts: string[]): (question: string, answer: string) => number {
  const counts = new Map<string, number>();
  for (const stem of texts.flatMap((text) => [...stemsOf(text)])) counts.set(stem, (counts.get(stem) ?? 0) + 1);
  const weightOf = (stems: Set<string>): number =>
    sum([...stems].map((stem) => Math.log((texts.length + 1) / (counts.get(stem) ?? 1))));
  return (question, answer) => {
    const [asked, answered] = [question, answer].map(stemsOf);
    if (answered.size === 0) return 0;
    if (asked.size === 0 || answered.size < FEWEST_WORDS) return 0.5;
    return weightOf(asked.intersection(answered)) / weightOf(asked);
  };
}

/** Names in camel case count as their words. */
function stemsOf(text: string): Set<string> {
  const words = text.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return new Set(words.map((word) => word.replace(/(?<=...)s$/, "").slice(0, STEM_LENGTH)));
}
