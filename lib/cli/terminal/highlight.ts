import * as grammars from "@speed-highlight/core/languages";
import { type ShjLanguageData, type ShjToken, tokenizeWith } from "@speed-highlight/core/tokenize";
import { painter, type Style } from "../stdio.ts";

const LANGUAGES: Record<string, ShjLanguageData> = { ...grammars as Record<string, ShjLanguageData> };
/** What models write after a fence, by the grammar's name. */
const OTHER_NAMES = {
  bash: ["sh", "shell", "zsh", "console"],
  c: ["cpp", "c++", "h"],
  diff: ["patch"],
  docker: ["dockerfile"],
  go: ["golang"],
  java: ["kotlin", "csharp", "cs"],
  js: ["javascript", "jsx", "mjs"],
  json: ["jsonc", "jsonl"],
  make: ["makefile"],
  md: ["markdown"],
  pl: ["perl"],
  py: ["python"],
  rs: ["rust"],
  ts: ["typescript", "tsx"],
  yaml: ["yml"],
};
for (const [name, others] of Object.entries(OTHER_NAMES)) {
  for (const other of others) LANGUAGES[other] = LANGUAGES[name];
}

/** The terminal's own palette, which suits its background. */
const STYLES: Partial<Record<ShjToken, Style>> = {
  bool: "yellow",
  class: "cyan",
  cmnt: "dim",
  deleted: "red",
  func: "blue",
  insert: "green",
  kwd: "magenta",
  num: "yellow",
  section: "magenta",
  str: "green",
  type: "cyan",
};

const paint = painter("stdout");

/** Each line closes its own colours. */
export function highlightedLines(code: string, fence: string = ""): string[] {
  const name = fence.toLowerCase().split(" ")[0];
  if (!Object.hasOwn(LANGUAGES, name)) return code.split("\n");
  let painted = "";
  tokenizeWith(code, name, (text, token) => {
    const style = token && STYLES[token];
    painted += style ? text.replace(/[^\n]+/g, (part) => paint(style, part)) : text;
  }, { languages: LANGUAGES });
  return painted.split("\n");
}
