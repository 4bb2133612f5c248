// A bar on the last line of a terminal, for a replay that takes a while.
import { counted } from "../../replay/totals.ts";
import { StatusLine } from "../../os/status_line.ts";

const FIRST_MS = 200;

export class Progress {
  readonly #status = new StatusLine(FIRST_MS);
  #bytesRead = 0;

  constructor(private readonly totalBytes: number) {}

  async *counting(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      this.#bytesRead += chunk.length;
      yield chunk;
    }
  }

  show(calls: number): void {
    // The length of a pipe is not known.
    this.#status.show(counted(calls, "call"), this.totalBytes > 0 ? this.#bytesRead / this.totalBytes : undefined);
  }

  clear(): void {
    this.#status.clear();
  }
}
