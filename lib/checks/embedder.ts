// Embeds a question's examples: on all cores where that pays, and never twice.
import { sum } from "../decide/answers.ts";
import { cached, keyOf } from "../learn/cache.ts";
import { costOf, embed } from "../model/embedding.ts";
import { WIDTH } from "../model/encoder.ts";
import { WorkerPool } from "./pool.ts";

/** Kept as one file. So a hook that runs out of time leaves its work to the next, and a mended label costs none. */
const TEXTS_IN_A_FILE = 256;
const TEXTS_IN_A_JOB = 4;
/** About the work that can be done in the time that workers take to start. */
const INLINE_TOKENS = 1000;
/** Each holds a copy of the model, and hooks may be learning side by side. */
const MOST_WORKERS = 8;

export async function embedAll(texts: number[][], onProgress: (share: number) => void): Promise<Float32Array[]> {
  const size = Math.min(navigator.hardwareConcurrency, MOST_WORKERS);
  const pool = size > 1 && sum(texts.map(costOf)) > INLINE_TOKENS ? new WorkerPool({ size }) : undefined;
  const { signal } = new AbortController();
  const vectors: Float32Array[] = [];

  async function embedded(batch: number[][]): Promise<Uint8Array> {
    const numbers = new Float32Array(batch.length * WIDTH);
    let done = vectors.length;
    await Promise.all(
      runsOf(batch, TEXTS_IN_A_JOB).map(async (job, index) => {
        const results = pool ? await pool.embed(job, signal) : job.map(embed);
        results.forEach((vector, at) => numbers.set(vector, (index * TEXTS_IN_A_JOB + at) * WIDTH));
        onProgress((done += job.length) / texts.length);
      }),
    );
    return new Uint8Array(numbers.buffer);
  }

  try {
    for (const batch of runsOf(texts, TEXTS_IN_A_FILE)) {
      const bytes = await cached(`${await keyOf(batch)}.vectors`, () => embedded(batch));
      const numbers = new Float32Array(bytes.slice().buffer);
      vectors.push(...batch.map((_, at) => numbers.subarray(at * WIDTH, (at + 1) * WIDTH)));
    }
    return vectors;
  } finally {
    pool?.close();
  }
}

function runsOf<Item>(items: Item[], length: number): Item[][] {
  return Object.values(Object.groupBy(items, (_, at) => Math.floor(at / length))) as Item[][];
}
