// deno-lint-ignore-file no-control-regex

/** Colours, cursor movement and character-set switches: sequences that carry no words. */
export const STYLE_SEQUENCE = /\x1b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|[()][0-B])/g;
const TITLE_OR_LINK = /\x1b\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)/g;

/** What a terminal would show in the end: no colours, and only the last state of a progress bar. */
export function asDisplayed(output: string): string {
  const text = output.replace(STYLE_SEQUENCE, "").replace(TITLE_OR_LINK, "").replaceAll("\ufeff", "");
  if (!text.includes("\r")) return text;
  return text.split("\n").map((line) => line.split("\r").findLast((state) => state.trim() !== "") ?? "").join("\n");
}
