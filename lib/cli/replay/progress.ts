// A bar on the last line of a terminal, for a replay that takes a while.
import { counted } from "../../replay/totals.ts";
import { writeErr } from "../stdio.ts";

const WIDTH = 24;
const FIRST_MS = 200;
const EVERY_MS = 100;

export class Progress {
  readonly #isOn = Deno.stderr.isTerminal() && Deno.env.get("TERM") !== "dumb";
  #bytesRead = 0;
  #due = performance.now() + FIRST_MS;
  #isShown = false;

  constructor(private readonly totalBytes: number) {}

  async *counting(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      this.#bytesRead += chunk.length;
      yield chunk;
    }
  }

  show(calls: number): void {
    if (!this.#isOn || performance.now() < this.#due) return;
    this.#due = performance.now() + EVERY_MS;
    // The length of a pipe is not known.
    const bar = this.totalBytes > 0 ? barAt(Math.min(1, this.#bytesRead / this.totalBytes)) : "";
    writeErr(`\r\x1b[K${bar}${counted(calls, "call")}`);
    this.#isShown = true;
  }

  clear(): void {
    if (this.#isShown) writeErr("\r\x1b[K");
    this.#isShown = false;
  }
}

function barAt(share: number): string {
  return `${"█".repeat(share * WIDTH).padEnd(WIDTH, "░")} ${Math.floor(share * 100)}%  `;
}
