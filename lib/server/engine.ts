// What the routes ask. All computing happens on workers, so that this thread is always free to answer.
import { STANDARD_CHECKS } from "../../hooks/mod.ts";
import { checksFromFile } from "../checks/from_file.ts";
import { openChecks, readDecider } from "../checks/open.ts";
import { WorkerPool } from "../checks/pool.ts";
import type { ReadyCheck } from "../checks/ready_check.ts";
import type { Decider } from "../decide/decider.ts";
import { BUILTIN } from "../decide/open.ts";
import { STANDARD_QUESTIONS } from "../decide/standard_questions.ts";

export interface Engine extends Decider {
  model: string;
  checks: ReadyCheck[];
  close(): void;
}

export interface EngineOptions {
  config?: string;
  workers: number;
  /** Requests taken at once. */
  queue: number;
}

export async function startEngine({ config: given, workers, queue }: EngineOptions): Promise<Engine> {
  const config = await readDecider(given);
  const file = config && checksFromFile(config);
  const { decider, model, inTime } = file ?? BUILTIN;
  const opened = await openChecks((file?.checks ?? STANDARD_CHECKS).map(({ name }) => name), { config });
  // With a decision server behind it, a worker mostly waits.
  const pool = new WorkerPool({ config, size: workers, jobsPerWorker: decider.builtin ? undefined : queue });
  if (decider.builtin) await warm(pool);
  return {
    builtin: decider.builtin,
    model,
    checks: opened.map((ready) => ({
      ...ready,
      run: (subject, signal) => pool.check(ready.check.name, subject, signal),
    })),
    decide: (state, questions, signal) =>
      decider.builtin
        ? pool.decide(state, questions, signal)
        : inTime(signal, (deadline) => decider.decide(state, questions, deadline)),
    close: () => pool.close(),
  };
}

/** Loads the model in every worker, so that a server which says it is healthy can answer at full speed. */
async function warm(pool: WorkerPool): Promise<void> {
  const { signal } = new AbortController();
  await Promise.all(Array.from({ length: pool.size }, () => pool.decide("Ready.", STANDARD_QUESTIONS, signal)));
}
