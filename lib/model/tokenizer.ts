// BERT's uncased WordPiece tokenizer. Unlike the original, it reads "[SEP]" in a text as plain text.
import type { Vocabulary } from "./vocabulary.ts";

export const UNKNOWN = 100;
export const SEPARATOR = 102;
const LONGEST_WORD = 100;
const HASH = 0x23;
const IDEOGRAPHS = "\\u3400-\\u4dbf\\u4e00-\\u9fff\\uf900-\\ufaff\\u{20000}-\\u{2a6df}\\u{2a700}-\\u{2b81f}" +
  "\\u{2b920}-\\u{2ceaf}\\u{2f800}-\\u{2fa1f}";

// Unicode classes take milliseconds to compile, which most outputs and documents need not pay.
let unicodePatterns: { dropped: RegExp; marks: RegExp; word: RegExp } | undefined;

function splitWords(text: string): string[] {
  if (!/[^\t\n\r -~]/.test(text)) return text.toLowerCase().match(/[a-z0-9]+|\S/g) ?? [];
  const { dropped, marks, word } = unicodePatterns ??= {
    dropped: new RegExp("(?![\\t\\n\\r])[\\p{Cc}\\p{Cf}\\p{Co}\\p{Cs}\\ufffd]", "gu"),
    marks: new RegExp("\\p{Mn}", "gu"),
    word: new RegExp(`[^\\s\\p{P}!-/:-@[-\`{-~${IDEOGRAPHS}]+|\\S`, "gu"),
  };
  // The original lowers a letter at a time, and so never makes a final sigma.
  return text.replace(dropped, "").normalize("NFD").replace(marks, "").replaceAll("Σ", "σ").toLowerCase().match(word) ??
    [];
}

export class Tokenizer {
  private readonly encoder = new TextEncoder();
  /** Two bytes in front leave room for "##". */
  private readonly bytes = new Uint8Array(2 + LONGEST_WORD * 4);

  constructor(private readonly vocabulary: Vocabulary) {}

  encode(text: string): number[] {
    return splitWords(text).flatMap((word) => this.pieces(word));
  }

  private pieces(word: string): number[] {
    if (word.length > LONGEST_WORD && [...word].length > LONGEST_WORD) return [UNKNOWN];
    const { bytes } = this;
    const wordEnd = 2 + this.encoder.encodeInto(word, bytes.subarray(2)).written;
    const ids: number[] = [];
    for (let start = 2; start < wordEnd;) {
      const from = ids.length === 0 ? start : start - 2;
      bytes.fill(HASH, from, start);
      let end = wordEnd;
      let id = 0;
      while (end > start && (id = this.vocabulary.find(bytes, from, end)) === 0) end--;
      if (id === 0) return [UNKNOWN];
      ids.push(id);
      start = end;
    }
    return ids;
  }
}
