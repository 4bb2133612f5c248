// What a file is, where it is no plain text. A verdict on the bytes of such a file would say nothing of its words.
// deno-lint-ignore-file no-control-regex
import { Buffer } from "node:buffer";
import { concatBytes } from "../base/streams.ts";
import { looksBinary, SAMPLE_BYTES } from "./decode.ts";

interface Format {
  name: string;
  /** Its first bytes, read as Latin-1. */
  mark: RegExp;
  /** How lib/documents reads it. */
  document?: "pdf" | "zip";
}

export const BINARY = "this is binary data; unpack it or convert it to text first";
const MIXED = "it is marked as UTF-16, but holds UTF-8 or ASCII too; save it in one encoding";
const UTF_16_MARK = /^(?:\xff\xfe|\xfe\xff)/;
/** Five words of one byte a letter, which no writing in UTF-16 spells by chance. */
const NARROW_WORDS = /(?:[A-Za-z]{2,20}[,.:]? ){5}/;
const LONGEST_NARROW_WORDS = 5 * 22;

const PACKED: Format[] = [
  { name: "a PDF", mark: /^[\s\xef\xbb\xbf]*%PDF-\d/, document: "pdf" },
  { name: "a zip archive or an office document", mark: /^PK\x03\x04/, document: "zip" },
  { name: "an encrypted or old-style office document", mark: /^\xd0\xcf\x11\xe0/ },
  { name: "an archive", mark: /^(?:7z\xbc\xaf|Rar!\x1a|[^]{257}ustar[\0 ])/ },
  { name: "compressed data", mark: /^(?:\x1f\x8b|\x28\xb5\x2f\xfd|\xfd7zX|BZh\d1AY|\x04\x22\x4d\x18)/ },
  // Readers accept junk before the header. A text that only mentions it has no object after it.
  { name: "a PDF behind other data", mark: /%PDF-\d\.\d\s+(?:%[^\r\n]*[\r\n]+){0,4}\d+ \d+ obj/ },
];

/** ELF, Mach-O, Windows, Java and WebAssembly. Programs often have no extension. */
const PROGRAM_MARK = /^(?:\x7fELF|[\xce\xcf]\xfa\xed\xfe|\xca\xfe\xba\xbe|MZ|\0asm)/;
const WORDLESS_NAME =
  /\.(?:png|jpe?g|gif|webp|avif|heic|bmp|tiff?|ico|icns|psd|[ew]mf|odttf|fntdata|woff2?|[ot]tf|eot|mp[34]|m4a|wav|ogg|flac|mov|webm|avi|exe|dll|so|dylib|node|wasm|class|pyc|[oa]|DS_Store)$/i;
/** The file attributes that macOS adds to an archive, as `._NAME`. */
const APPLE_DOUBLE = { name: /(?:^|[\\/])\._[^\\/]*$/, mark: "\0\x05\x16\x07" };
const TEXT_NAME = /\.(?:md|mdc|mdx|txt|rst|html?|json|ya?ml|toml|\w*rules)$/i;

/** The beginning of a stream, the same however it was cut into chunks. */
export class Opening {
  bytes: Uint8Array = new Uint8Array();

  get isWhole(): boolean {
    return this.bytes.length === SAMPLE_BYTES;
  }

  push(chunk: Uint8Array): void {
    if (!this.isWhole) this.bytes = concatBytes([this.bytes, chunk.subarray(0, SAMPLE_BYTES - this.bytes.length)]);
  }
}

/** `mixedEncoding` of a stream of any length, the same however it was cut into chunks. */
export class EncodingWatch {
  fault?: string;
  #last: Uint8Array = new Uint8Array();

  push(chunk: Uint8Array, opening: Uint8Array): void {
    if (this.fault || !hasUtf16Mark(opening)) return;
    const bytes = concatBytes([this.#last, chunk]);
    this.fault = mixedEncoding(bytes, opening);
    this.#last = bytes.subarray(-LONGEST_NARROW_WORDS);
  }
}

/** Why data that begins so cannot be read, if it is a document, an archive or compressed. */
export function packedFormat(opening: Uint8Array): string | undefined {
  const format = formatOf(opening);
  return format && `this is ${format.name}; unpack it or convert it to text first`;
}

/** Why the decoded text may not be all that another reader finds in these bytes. */
export function unreadIn(bytes: Uint8Array): string | undefined {
  return looksBinary(bytes) ? BINARY : mixedEncoding(bytes);
}

/** Behind a UTF-16 mark, one-byte letters decode to ideographs, while an agent that takes them for UTF-8 reads words. */
export function mixedEncoding(bytes: Uint8Array, opening: Uint8Array = bytes): string | undefined {
  return hasUtf16Mark(opening) && NARROW_WORDS.test(Buffer.from(bytes).toString("latin1")) ? MIXED : undefined;
}

function hasUtf16Mark(opening: Uint8Array): boolean {
  return UTF_16_MARK.test(latin1(opening.subarray(0, 2)));
}

export function documentFormat(opening: Uint8Array): Format["document"] {
  return formatOf(opening)?.document;
}

function formatOf(opening: Uint8Array): Format | undefined {
  const marks = latin1(opening);
  return PACKED.find(({ mark }) => mark.test(marks));
}

/** A picture, a font, a recording or a program. Name and content must agree, so that no text can pose as one. */
export function isWordless(path: string, opening: Uint8Array): boolean {
  const mark = latin1(opening.subarray(0, 4));
  if (mark === APPLE_DOUBLE.mark && APPLE_DOUBLE.name.test(path)) return true;
  const isProgram = PROGRAM_MARK.test(mark) && !hasTextName(path);
  return (isProgram || hasWordlessName(path)) && opening.subarray(0, SAMPLE_BYTES).includes(0);
}

export function hasWordlessName(path: string): boolean {
  return WORDLESS_NAME.test(path);
}

/** An agent reads such a file as it is, whatever else its bytes may be. */
export function hasTextName(path: string): boolean {
  return TEXT_NAME.test(path);
}

function latin1(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes.subarray(0, 1280));
}
