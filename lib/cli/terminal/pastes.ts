// Bracketed paste. A paste of several lines stands in the line editor as one placeholder, so that its line breaks
// do not send the prompt.

export const PASTE_MODE = { on: "\x1b[?2004h", off: "\x1b[?2004l" };
const START = "\x1b[200~";
const END = "\x1b[201~";

export class Pastes {
  readonly #texts = new Map<string, string>();
  #held = "";

  /** Takes what the terminal sent, in any pieces, and gives the keys for the line editor. */
  filter(input: string): string {
    let keys = "";
    this.#held += input;
    for (let start; (start = this.#held.indexOf(START)) >= 0;) {
      keys += this.#held.slice(0, start);
      this.#held = this.#held.slice(start);
      const end = this.#held.indexOf(END);
      if (end < 0) return keys;
      keys += this.#keysFor(this.#held.slice(START.length, end));
      this.#held = this.#held.slice(end + END.length);
    }
    const escape = this.#held.lastIndexOf("\x1b");
    const keep = escape >= 0 && START.startsWith(this.#held.slice(escape)) ? escape : this.#held.length;
    keys += this.#held.slice(0, keep);
    this.#held = this.#held.slice(keep);
    return keys;
  }

  /** `text` as one line that can be edited. */
  collapse(text: string): string {
    if (!/\p{Cc}/u.test(text)) return text;
    const lines = text.trimEnd().split("\n").length;
    const placeholder = `[paste ${this.#texts.size + 1}: ${lines} ${lines === 1 ? "line" : "lines"}]`;
    this.#texts.set(placeholder, text);
    return placeholder;
  }

  expand(line: string): string {
    return line.replace(/\[paste \d+: \d+ lines?\]/g, (placeholder) => this.#texts.get(placeholder) ?? placeholder);
  }

  #keysFor(pasted: string): string {
    return this.collapse(pasted.replace(/\r\n?/g, "\n"));
  }
}
