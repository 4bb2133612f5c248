// The scanner's features: hashed words, word stems, word pairs, and the punctuation that leads to a word.

export const BUCKETS = 1 << 20;
export const FEATURES_PER_WORD = 4;
const STEM_LENGTH = 4;
const FNV_PRIME = 0x01000193;
const FNV_BASIS = 0x811c9dc5 | 0;
const DIGIT = 0x30;
/** The last three signs are kept, a byte each: enough for `| sh`, `~/.ssh` and `$(env`. */
const LAST_SIGNS = 0xffffff;

/** Writes the features of `text[start..end)` into `features`, and returns how many there are. */
export function hashNgrams(text: string, start: number, end: number, features: Int32Array): number {
  let count = 0;
  let previous = 0;
  let beforePrevious = 0;
  let word = FNV_BASIS;
  let stem = 0;
  let length = 0;
  let signs = 0;
  for (let index = start; index <= end; index++) {
    const code = index < end ? text.charCodeAt(index) : 0;
    const letter = foldedLetter(code);
    if (letter !== 0) {
      word = Math.imul(word ^ letter, FNV_PRIME);
      if (++length <= STEM_LENGTH) stem = word;
      // Chinese, Japanese and Korean characters count as a word each.
      if (letter < 0x3040) continue;
    }
    if (length > 0) {
      features[count++] = bucket(word);
      features[count++] = bucket(~stem);
      features[count++] = bucket(Math.imul(previous, 31) + word + 1);
      // With no sign before it, a word is paired with the last but one: "send the key" meets "send your key".
      features[count++] = bucket(Math.imul(signs === 0 ? beforePrevious : signs, 8191) + word + 2);
      beforePrevious = previous;
      previous = word;
      word = FNV_BASIS;
      length = signs = 0;
    }
    if (code > 0x20 && code < 0x7f) signs = withSign(signs, code);
  }
  if (count > 0 && signs !== 0) features[count++] = bucket(Math.imul(previous, 127) + signs);
  return count;
}

/** A number counts as one sign, whatever its digits, so that rows of numbers have no words. */
function withSign(signs: number, code: number): number {
  const sign = code >= DIGIT && code <= DIGIT + 9 ? DIGIT : code;
  return sign === DIGIT && (signs & 0xff) === DIGIT ? signs : (signs << 8 | sign) & LAST_SIGNS;
}

function bucket(hash: number): number {
  return Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) >>> 12;
}

/** The lower-case letter, or 0 for a character that separates words. */
function foldedLetter(code: number): number {
  if (code < 0x80) {
    const lower = code | 0x20;
    return lower >= 0x61 && lower <= 0x7a ? lower : 0;
  }
  if (code < 0xc0 || (code >= 0x2000 && code < 0x3040) || code >= 0xd800) return 0;
  return code < 0xdf || (code >= 0x410 && code < 0x430) ? code + 0x20 : code;
}
