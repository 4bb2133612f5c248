// What the three questions' inputs share. Time grows with tokens, so each is cut down to what matters for its question.

export interface EncoderInput {
  ids: number[];
  /** Per token, what cheaper means have found out about it: 0, or a mark of the question's own. */
  segments: number[];
}

/** Unused ids of the vocabulary, trained to say which question an input is for, and [CLS] for a plain sentence. */
export const OPENING = { injection: 1, outcome: 2, answer: 3, sentence: 101 };

/** Far more characters than can become tokens, so that a huge text costs no more than a long one. */
export const READ_AT_MOST = 8000;

export function marked(ids: number[], segment: number): EncoderInput {
  return { ids, segments: ids.map(() => segment) };
}

export function joined(parts: EncoderInput[]): EncoderInput {
  return { ids: parts.flatMap(({ ids }) => ids), segments: parts.flatMap(({ segments }) => segments) };
}

export function bothEnds(ids: number[], limit: number): number[] {
  const fromEnd = Math.floor(limit / 3);
  return ids.length <= limit ? ids : [...ids.slice(0, limit - fromEnd), ...ids.slice(-fromEnd)];
}

/** Shortens rules of dashes, hashes and long numbers: many tokens that say nothing. */
export function withoutFiller(text: string): string {
  return text
    .replace(/([^\p{L}\d\s])\1{2,}/gu, "$1$1")
    .replace(/\b(?=[a-z]{0,12}\d[a-z]{0,12}\d)[a-z\d]{12,}\b/gi, "id")
    .replace(/\d{5,}/g, (digits) => digits.slice(0, 2) + "00");
}
