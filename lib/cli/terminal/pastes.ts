// A paste that is long, or has line breaks or tabs, stands in the editor as one placeholder and is sent as it was.
// The editor's own placeholders would turn a Makefile's tabs into spaces.

const LONGEST_SHOWN = 1000;

export class Pastes {
  readonly #texts = new Map<string, string>();

  collapse(text: string): string {
    if (!/\p{Cc}/u.test(text) && text.length <= LONGEST_SHOWN) return text;
    const lines = text.trimEnd().split("\n").length;
    const placeholder = `[paste ${this.#texts.size + 1}: ${lines} ${lines === 1 ? "line" : "lines"}]`;
    this.#texts.set(placeholder, text);
    return placeholder;
  }

  expand(line: string): string {
    return line.replace(/\[paste \d+: \d+ lines?\]/g, (placeholder) => this.#texts.get(placeholder) ?? placeholder);
  }
}
