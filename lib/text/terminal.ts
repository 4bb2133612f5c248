// deno-lint-ignore-file no-control-regex

/** Colours, cursor movement and character-set switches: sequences that carry no words. */
export const STYLE_SEQUENCE = /\x1b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|[()][0-B])/g;
const TITLE_OR_LINK = /\x1b\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)/g;

/** The words alone. NUL goes too: it pads ASCII in UTF-16 that has no byte-order mark. */
export function withoutStyles(output: string): string {
  return output.replace(/[\0\ufeff]/g, "").replace(STYLE_SEQUENCE, "").replace(TITLE_OR_LINK, "");
}
