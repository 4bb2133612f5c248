// Chooses the sentences that say most about a text, from the whole of it: a report often opens with a stray thought.
import { type Bag, stemsOf } from "./terms.ts";
import type { Tokenizer } from "./tokenizer.ts";

/** In characters. */
const LONGEST_SENTENCE = 300;
/** In words: added to a sentence's length, so that a lone rare word does not win. */
const LENGTH_ALLOWANCE = 8;
/** The first sentence counts this much more, the second half of that, and so on. */
const EARLY_BONUS = 2;
/** What is left of a word's weight once a chosen sentence has it. */
const REPEAT_SHARE = 0.4;
const SHORTEST_PIECE = 6;

/** At most `limit` tokens, in the text's own order. `words` is the text's own bag. */
export function gist(tokenizer: Tokenizer, text: string, words: Bag, limit: number): number[] {
  const whole = text.length < limit * 8 ? tokenizer.encode(text) : undefined;
  if (whole && whole.length <= limit) return whole;
  const sentences = text.split(/(?<=[^\d][.?!]) +|\n+/).map((sentence) => sentence.slice(0, LONGEST_SENTENCE));
  const waiting = new Map(sentences.map((sentence, at) => [at, stemsOf(sentence)]));
  const weights = new Map(words);
  const worth = (at: number, stems: string[]): number => {
    let total = 0;
    for (const stem of new Set(stems)) total += weights.get(stem) ?? 0;
    return total / (stems.length + LENGTH_ALLOWANCE) * (1 + EARLY_BONUS / (1 + at));
  };
  const chosen: [at: number, ids: number[]][] = [];
  for (let room = limit; room >= SHORTEST_PIECE && waiting.size > 0;) {
    const best = [...waiting].map(([at, stems]) => ({ at, stems, worth: worth(at, stems) }))
      .reduce((a, b) => b.worth > a.worth ? b : a);
    const ids = tokenizer.encode(sentences[best.at]).slice(0, room);
    chosen.push([best.at, ids]);
    room -= Math.max(1, ids.length);
    waiting.delete(best.at);
    for (const stem of new Set(best.stems)) weights.set(stem, (weights.get(stem) ?? 0) * REPEAT_SHARE);
  }
  return chosen.sort(([a], [b]) => a - b).flatMap(([, ids]) => ids);
}
