// Bytes to text, as people save and pipe it: UTF-8, UTF-16 with or without a byte-order mark, and Latin-1.
import { concatBytes } from "../base/streams.ts";

const SAMPLE_BYTES = 4096;
/** How gzip, zip, zstd, xz, bzip2, 7z and lz4 data begin. */
const PACKED = ["\x1f\x8b", "PK\x03\x04", "\x28\xb5\x2f\xfd", "\xfd7zX", "BZh", "7z\xbc\xaf", "\x04\x22\x4d\x18"];
const PDF = "%PDF-";

/** The text without its byte-order mark. Never fails. */
export function decodeText(bytes: Uint8Array): string {
  const decoder = new StreamDecoder();
  return decoder.push(bytes) + decoder.end();
}

export async function* decodeStream(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new StreamDecoder();
  for await (const chunk of chunks) yield decoder.push(chunk);
  yield decoder.end();
}

/** Whether a file that begins so holds no text. One stray zero byte must not hide a text from a scan. */
export function looksBinary(bytes: Uint8Array): boolean {
  // A PDF can open with pages of plain metadata.
  const sample = beginsWith(bytes, PDF) ? bytes : bytes.subarray(0, SAMPLE_BYTES);
  if (!sample.includes(0) || utf16Order(sample)) return false;
  const controls = sample.filter((byte) => byte < 8 || (byte > 13 && byte < 32 && byte !== 27)).length;
  return controls > Math.max(2, sample.length / 50);
}

export function looksPacked(bytes: Uint8Array): boolean {
  return PACKED.some((mark) => beginsWith(bytes, mark));
}

function beginsWith(bytes: Uint8Array, mark: string): boolean {
  return String.fromCharCode(...bytes.subarray(0, mark.length)) === mark;
}

/** Decodes chunks that may end in the middle of a character. */
export class StreamDecoder {
  #held: Uint8Array = new Uint8Array();
  #started = false;
  #utf16?: TextDecoder;

  push(chunk: Uint8Array): string {
    return this.#decode(this.#held.length > 0 ? concatBytes([this.#held, chunk]) : chunk, true);
  }

  end(): string {
    return this.#decode(this.#held, false);
  }

  #decode(bytes: Uint8Array, more: boolean): string {
    if (!this.#started) {
      if (more && bytes.length < 4) {
        this.#held = bytes.slice();
        return "";
      }
      this.#started = true;
      const order = utf16Order(bytes.subarray(0, SAMPLE_BYTES));
      if (order) this.#utf16 = new TextDecoder(order);
      else if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) bytes = bytes.subarray(3);
    }
    const end = more && !this.#utf16 ? lastWholeCharacter(bytes) : bytes.length;
    this.#held = bytes.slice(end);
    return this.#utf16 ? this.#utf16.decode(bytes, { stream: more }) : decodeUtf8(bytes.subarray(0, end));
  }
}

function utf16Order(sample: Uint8Array): "utf-16le" | "utf-16be" | undefined {
  const mark = sample[0] << 8 | sample[1];
  if (mark === 0xfffe || mark === 0xfeff) {
    // Plain ASCII behind a false mark would turn into Chinese here, while other programs still read it.
    const plain = sample.length > 32 && sample.subarray(2).every((byte) => byte > 8 && byte < 128);
    return plain ? undefined : mark === 0xfffe ? "utf-16le" : "utf-16be";
  }
  if (!sample.includes(0)) return undefined;
  let little = 0;
  let big = 0;
  for (let index = 0; index + 1 < sample.length; index += 2) {
    if (sample[index] > 8 && sample[index + 1] === 0) little++;
    if (sample[index] === 0 && sample[index + 1] > 8) big++;
  }
  const most = Math.max(1, sample.length * 0.3);
  return little > most ? "utf-16le" : big > most ? "utf-16be" : undefined;
}

function lastWholeCharacter(bytes: Uint8Array): number {
  for (let index = bytes.length - 1; index >= Math.max(0, bytes.length - 3); index--) {
    if (bytes[index] >= 0xc0) return index + sequenceLength(bytes[index]) > bytes.length ? index : bytes.length;
  }
  return bytes.length;
}

function sequenceLength(lead: number): number {
  return lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}

/** Only the bytes that are no UTF-8 count as Latin-1, so one bad byte does not garble the rest of a text. */
function decodeUtf8(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(mended(bytes));
  }
}

let latin1AsUtf8: Uint8Array[] | undefined;

function mended(bytes: Uint8Array): Uint8Array {
  latin1AsUtf8 ??= [...new TextDecoder("windows-1252").decode(Uint8Array.from({ length: 256 }, (_, byte) => byte))]
    .map((character) => new TextEncoder().encode(character));
  const out = new Uint8Array(bytes.length * 3);
  let size = 0;
  for (let index = 0; index < bytes.length;) {
    const end = index + validLength(bytes, index);
    if (end === index) { for (const byte of latin1AsUtf8[bytes[index++]]) out[size++] = byte; }
    while (index < end) out[size++] = bytes[index++];
  }
  return out.subarray(0, size);
}

/** The length of the UTF-8 sequence at `index`, or 0 where there is none. */
function validLength(bytes: Uint8Array, index: number): number {
  const lead = bytes[index];
  if (lead < 0x80) return 1;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const length = sequenceLength(lead);
  for (let next = 1; next < length; next++) if ((bytes[index + next] & 0xc0) !== 0x80) return 0;
  return length;
}
