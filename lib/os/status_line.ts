// The last line of a terminal, for work that takes a while. Anywhere else it shows nothing.

const BAR_WIDTH = 24;
const EVERY_MS = 100;

export class StatusLine {
  readonly #isOn = Deno.stderr.isTerminal() && Deno.env.get("TERM") !== "dumb";
  #due: number;
  #isShown = false;

  constructor(firstAfterMs: number = 0) {
    this.#due = performance.now() + firstAfterMs;
  }

  /** `share` is how much is done, where that is known. */
  show(text: string, share?: number): void {
    if (!this.#isOn || performance.now() < this.#due) return;
    this.#due = performance.now() + EVERY_MS;
    this.#isShown = true;
    draw(share === undefined ? text : `${barAt(Math.min(1, share))}  ${text}`);
  }

  clear(): void {
    if (this.#isShown) draw("");
    this.#isShown = false;
  }
}

function barAt(share: number): string {
  return `${"█".repeat(share * BAR_WIDTH).padEnd(BAR_WIDTH, "░")} ${Math.floor(share * 100)}%`;
}

function draw(line: string): void {
  try {
    Deno.stderr.writeSync(new TextEncoder().encode(`\r\x1b[K${line}`));
  } catch { /* The work matters more than its display. */ }
}
