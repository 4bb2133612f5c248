// The scanner's features: hashed words, word stems and word pairs.

export const BUCKETS = 1 << 19;
export const FEATURES_PER_WORD = 3;
const STEM_LENGTH = 4;
const FNV_PRIME = 0x01000193;
const FNV_BASIS = 0x811c9dc5 | 0;

/** Writes the features of `text[start..end)` into `features`, and returns how many there are. */
export function hashNgrams(text: string, start: number, end: number, features: Int32Array): number {
  let count = 0;
  let previous = 0;
  let word = FNV_BASIS;
  let stem = 0;
  let length = 0;
  for (let index = start; index <= end; index++) {
    const letter = index < end ? foldedLetter(text.charCodeAt(index)) : 0;
    if (letter !== 0) {
      word = Math.imul(word ^ letter, FNV_PRIME);
      if (++length <= STEM_LENGTH) stem = word;
    }
    // Chinese, Japanese and Korean characters count as a word each.
    if (length === 0 || (letter !== 0 && letter < 0x3040)) continue;
    features[count++] = bucket(word);
    features[count++] = bucket(~stem);
    features[count++] = bucket(Math.imul(previous, 31) + word + 1);
    previous = word;
    word = FNV_BASIS;
    length = 0;
  }
  return count;
}

function bucket(hash: number): number {
  return Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) >>> 13;
}

/** The lower-case letter, "0" for any digit, or 0 for a character that separates words. */
function foldedLetter(code: number): number {
  if (code < 0x80) {
    const lower = code | 0x20;
    if (lower >= 0x61 && lower <= 0x7a) return lower;
    return code >= 0x30 && code <= 0x39 ? 0x30 : 0;
  }
  if (code < 0xc0 || (code >= 0x2000 && code < 0x3040) || code >= 0xd800) return 0;
  return code < 0xdf || (code >= 0x410 && code < 0x430) ? code + 0x20 : code;
}
