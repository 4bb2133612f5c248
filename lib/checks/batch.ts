// Decides where a run of checks is computed: a few small inputs here, and the rest on all cores.
import type { Result } from "../../hooks/check.ts";
import { messageOf } from "../base/errors.ts";
import { MAX_TEXT_BYTES } from "../base/limits.ts";
import type { OpenOptions } from "./open.ts";
import type { PoolOptions, WorkerPool } from "./pool.ts";
import { review, type Reviewer } from "./review.ts";

// About the work that can be done in the time that workers take to start.
const INLINE_JOBS = 8;
const INLINE_CHARACTERS = 256 * 1024;

export class Batch {
  /** How many inputs to have under way so that no core idles behind a slow one. */
  readonly concurrency: number;
  readonly #options: PoolOptions;
  #jobs = 0;
  #characters = 0;
  #held = 0;
  #released = (): void => {};
  #pool?: Promise<WorkerPool>;

  constructor(options: OpenOptions, mostWorkers: number = Infinity) {
    const size = Math.min(navigator.hardwareConcurrency, mostWorkers);
    this.concurrency = size * 8;
    this.#options = { ...options, size };
  }

  /** Holds the next input back while large ones wait for a worker, so that they do not pile up in memory. */
  async *paced<Input>(inputs: AsyncIterable<Input>): AsyncGenerator<Input> {
    for await (const input of inputs) {
      yield input;
      while (this.#held > MAX_TEXT_BYTES) await new Promise<void>((resolve) => this.#released = resolve);
    }
  }

  /** `checks` must have been opened with this batch's options. */
  readonly review: Reviewer = async (step, checks, options) => {
    const inline = this.#jobs++ < INLINE_JOBS && this.#characters < INLINE_CHARACTERS;
    this.#characters += step.text.length;
    if (inline) return await review(step, checks, options);
    this.#pool ??= import("./pool.ts").then(({ WorkerPool }) => new WorkerPool(this.#options));
    this.#held += step.text.length;
    try {
      return await (await this.#pool).review(step, checks, options);
    } catch (error) {
      options.signal.throwIfAborted();
      return checks.map(({ check }): Result => ({ check: check.name, flagged: null, error: messageOf(error) }));
    } finally {
      this.#held -= step.text.length;
      this.#released();
    }
  };

  async close(): Promise<void> {
    (await this.#pool)?.close();
  }
}
