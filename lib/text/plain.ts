// Makes untrusted text safe to show: nothing in it can move a cursor, hide or reorder characters, or open a new line.

const UNSAFE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

function escaped(character: string): string {
  return `\\u{${character.codePointAt(0)!.toString(16)}}`;
}

/** Keeps line breaks and tabs, and spells out every other control or invisible character. */
export function plainText(text: string): string {
  return text.replace(UNSAFE, (character) => character === "\n" || character === "\t" ? character : escaped(character));
}

/** The beginning of a text as one line of at most `limit` characters. */
export function plainLine(text: string, limit: number): string {
  const line = text.trimStart().slice(0, limit * 8).replace(/\s+/g, " ").trimEnd().replace(UNSAFE, escaped);
  if (line.length <= limit) return line;
  return line.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "") + "…";
}

/** JSON.stringify leaves in some characters that a terminal obeys. */
export function jsonLine(value: object): string {
  const jsonEscape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(UNSAFE, (unsafe) => unsafe.split("").map(jsonEscape).join(""));
}
