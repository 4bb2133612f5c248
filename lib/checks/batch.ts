// Decides where a run of checks is computed: a few small inputs here, and the rest on all cores.
import type { Subject, Verdict } from "../../hooks/check.ts";
import { MAX_TEXT_BYTES } from "../base/limits.ts";
import type { OpenOptions } from "./open.ts";
import type { WorkerPool } from "./pool.ts";
import type { ReadyCheck } from "./ready_check.ts";

// About the work that can be done in the time that workers take to start.
const INLINE_JOBS = 8;
const INLINE_CHARACTERS = 256 * 1024;

export class Batch {
  /** How many inputs to have under way so that no core idles behind a slow one. */
  readonly concurrency = navigator.hardwareConcurrency * 8;
  readonly #options: OpenOptions;
  readonly #stop = new AbortController();
  #jobs = 0;
  #characters = 0;
  #held = 0;
  #released = (): void => {};
  #pool?: Promise<WorkerPool>;

  constructor(options: OpenOptions) {
    this.#options = options;
  }

  /** Holds the next input back while large ones wait for a worker, so that they do not pile up in memory. */
  async *paced<Input>(inputs: AsyncIterable<Input>): AsyncGenerator<Input> {
    for await (const input of inputs) {
      yield input;
      while (this.#held > MAX_TEXT_BYTES) await new Promise<void>((resolve) => this.#released = resolve);
    }
  }

  /** How to run the checks of one more input. The first input never starts a worker. */
  nextInput(): (ready: ReadyCheck, subject: Subject) => Promise<Verdict> {
    const inline = this.#jobs < INLINE_JOBS && this.#characters < INLINE_CHARACTERS;
    return async (ready, subject) => {
      this.#jobs++;
      this.#characters += subject.text.length;
      if (inline) return await ready.run(subject, this.#stop.signal);
      this.#pool ??= import("./pool.ts").then(({ WorkerPool }) => new WorkerPool(this.#options));
      this.#held += subject.text.length;
      try {
        return await (await this.#pool).check(ready.check.name, subject, this.#stop.signal);
      } finally {
        this.#held -= subject.text.length;
        this.#released();
      }
    };
  }

  async close(): Promise<void> {
    this.#stop.abort();
    (await this.#pool)?.close();
  }
}
