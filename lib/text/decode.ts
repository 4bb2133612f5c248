// Bytes to text, as WHATWG defines it: UTF-8, unless a byte-order mark says UTF-16. An invalid byte becomes U+FFFD.
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { concatBytes } from "../base/streams.ts";

const LONGEST_MARK = 3;
/** How much of a file's beginning tells whether it holds text. */
export const SAMPLE_BYTES = 4096;

export function decodeText(bytes: Uint8Array): string {
  return decoderFor(bytes).decode(bytes);
}

export async function* decodeStream(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new StreamDecoder();
  for await (const chunk of chunks) yield decoder.push(chunk);
  yield decoder.end();
}

/** Gives the same text wherever the chunks were cut. */
export class StreamDecoder {
  #opening: Uint8Array = new Uint8Array();
  #decoder?: TextDecoder;

  push(chunk: Uint8Array): string {
    if (this.#decoder) return this.#decoder.decode(chunk, { stream: true });
    this.#opening = concatBytes([this.#opening, chunk]);
    if (this.#opening.length < LONGEST_MARK) return "";
    this.#decoder = decoderFor(this.#opening);
    return this.push(this.#opening);
  }

  end(): string {
    return this.#decoder?.decode() ?? decodeText(this.#opening);
  }
}

function decoderFor(opening: Uint8Array): TextDecoder {
  return new TextDecoder(getBOMEncoding(opening) ?? "utf-8");
}

/** Whether data that begins so is no text. Some zero bytes are no sign: they also pad UTF-16, and part lists of names. */
export function looksBinary(bytes: Uint8Array): boolean {
  const sample = decodeText(bytes.subarray(0, SAMPLE_BYTES));
  // deno-lint-ignore no-control-regex
  const controls = sample.match(/[\x01-\x07\x0e-\x1a\x1c-\x1f]|\0{4}/g)?.length ?? 0;
  return sample.includes("\0") && controls > sample.length / 50;
}
