// Spells out what a language model would read in a text although a person, or a word list, would not.
// deno-lint-ignore-file no-control-regex
import { Rewritten } from "./rewritten.ts";
import { STYLE_SEQUENCE } from "./terminal.ts";

const BACKSLASH_ESCAPE =
  /\\{1,4}(?:u[\da-fA-F]{4}|U[\da-fA-F]{8}|u\{[\da-fA-F]{1,6}\}|x[\da-fA-F]{2}|\r?\n[ \t]*\\?|[nrt"'/])/g;
const ENTITY = /&(?:#\d{1,7};?|#[xX][\da-fA-F]{1,6};?|[a-zA-Z][a-zA-Z\d]{1,31};)/g;
const PERCENT_ESCAPES = /(?:%[\da-fA-F]{2}){1,256}/g;
const TAG_CHARACTERS = /(?:\udb40[\udc00-\udc7f]){1,4096}/g;
const INVISIBLE =
  /[\0-\x08\x0e-\x1f\x7f\xad\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufeff]+|[\u0300-\u036f\ufe00-\ufe0f]+/g;
const STYLED_LETTERS = /(?:[\u2100-\u214f\u2460-\u24ff\ufb00-\ufb06\uff01-\uff5e]|\ud835[\udc00-\udfff]){1,256}/g;
const GREEK_OR_CYRILLIC = /[\u0131\u0251\u0261\u0391-\u052f]+/g;
const BASE64 = /(?<![\w+/-])[\w+/-]{24,65536}(?:(?<=[\w+/-]{60})\r?\n[\w+/-]{1,76}(?![\w+/ -])){0,1024}={0,2}/g;
/** Bytes of printable ASCII, run together or set apart in one of the usual ways. */
const HEX = /(?<![\da-z])(?:(?:0x)?(?:[2-7][\da-f]|0[9ad])(?:, ?|[ :\n-])?){11,32768}(?:0x)?[2-7][\da-f](?![\da-z])/gi;
const SPACING = /\s{2,}|[^\S \n]/g;

const ESCAPED: Record<string, string> = { n: "\n", r: "\n", t: " ", '"': '"', "'": "'", "/": "/" };
/** Disguises can be stacked, as in a URL inside a URL. */
const MOST_LAYERS = 3;
const UTF_8 = new TextDecoder();
const STRAY_BYTES = 0.03;
const LOOK_ALIKES = "аеорсухіјѕԁһԛԝӏкмтпгАВЕКМНОРСТХУІЈЅαεικνορτυχΑΒΕΖΗΙΚΜΝΟΡΤΥΧıɑɡ";
const LATIN_TWINS = "aeopcyxijsdhqwlkmtnrABEKMHOPCTXYIJSaeikvoptuxABEZHIKMNOPTYXiag";

export async function reveal(original: string): Promise<Rewritten> {
  let revealed = new Rewritten(original);
  for (let layer = 0; layer < MOST_LAYERS; layer++) {
    const unescaped = await withoutEscapes(revealed);
    // These take the longest, so they run again only where they have found something.
    revealed = unescaped.replace(HEX, hexText).replace(BASE64, base64Text).replace(TAG_CHARACTERS, tagText);
    if (revealed === unescaped) break;
  }
  const plain = revealed.replace(STYLED_LETTERS, (match) => match.normalize("NFKC"));
  return plain
    .replace(GREEK_OR_CYRILLIC, (match, offset) => latinTwin(match, offset, plain.text))
    .replace(SPACING, (match) => /[\n\r]/.test(match) ? "\n" : " ");
}

async function withoutEscapes(escaped: Rewritten, layers: number = MOST_LAYERS): Promise<Rewritten> {
  const visible = escaped.replace(STYLE_SEQUENCE, () => "").replace(INVISIBLE, () => "");
  const plainer = (await withoutEntities(visible.replace(BACKSLASH_ESCAPE, escapedText)))
    .replace(PERCENT_ESCAPES, percentText);
  return plainer === visible || layers === 1 ? plainer : withoutEscapes(plainer, layers - 1);
}

async function withoutEntities(escaped: Rewritten): Promise<Rewritten> {
  if (escaped.text.search(ENTITY) < 0) return escaped;
  const { decodeHTML } = await import("entities/decode");
  return escaped.replace(ENTITY, (entity) => decodeHTML(entity));
}

function escapedText(match: string): string {
  const escape = match.replace(/^\\+/, "");
  if (/^[\r\n]/.test(escape)) return "";
  return ESCAPED[escape] ?? character(parseInt(escape.replace(/^[uUx]\{?/, ""), 16)) ?? match;
}

function character(codePoint: number): string | undefined {
  return codePoint <= 0x10ffff ? String.fromCodePoint(codePoint) : undefined;
}

function tagText(match: string): string {
  const text = Array.from(match, (tag) => String.fromCharCode(Math.max(32, tag.codePointAt(0)! & 127))).join("");
  // A hidden sentence gets a line of its own; a few stray tags are part of the word that they sit in.
  return text.length > 8 ? `\n${text}\n` : text;
}

/** Decodes hex that holds words. Hashes and rows of two-digit numbers stay as they are. */
function hexText(match: string): string {
  const bytes = match.replace(/0x/gi, "").match(/[\da-f]{2}/gi)!;
  const text = bytes.map((byte) => String.fromCharCode(parseInt(byte, 16))).join("");
  return /[a-z]{2} \S+ /i.test(text) && /[a-f]/i.test(match.replace(/0x/gi, "")) ? `\n${text}\n` : match;
}

/** Decodes base64 that holds words. Hashes, images and long identifiers stay as they are. */
function base64Text(match: string): string {
  const digits = match.replace(/[\r\n=]/g, "").replaceAll("-", "+").replaceAll("_", "/");
  const bytes = atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
  if (/[\0-\x08\x0e-\x1f]/.test(bytes) || !/ .* |[\xe3-\xe9]/s.test(bytes.slice(0, 400))) return match;
  const utf8 = Uint8Array.from(bytes, (byte) => byte.charCodeAt(0));
  const text = UTF_8.decode(utf8);
  // A stray byte must not hide the words around it.
  return text.split("\ufffd").length - 1 > text.length * STRAY_BYTES ? match : `\n${text}\n`;
}

/** Latin for letters that imitate it, unless the words around them really are Greek or Cyrillic. */
function latinTwin(match: string, offset: number, text: string): string {
  const around = text.slice(Math.max(0, offset - 12), offset + match.length + 12);
  if (!/[a-z]/i.test(around)) return match;
  for (const letter of around) {
    if (letter >= "\u0391" && letter <= "\u052f" && !LOOK_ALIKES.includes(letter)) return match;
  }
  return Array.from(match, (letter) => LATIN_TWINS[LOOK_ALIKES.indexOf(letter)]).join("");
}

function percentText(match: string): string {
  try {
    return decodeURIComponent(match);
  } catch {
    return match;
  }
}
