// What the routes ask. All computing happens on workers, so that this thread is always free to answer.
import { STANDARD_CHECKS } from "../../hooks/mod.ts";
import { BUILTIN } from "../checks/builtin_decider.ts";
import { learnAll } from "../checks/file_decider.ts";
import { checksFromFile } from "../checks/from_file.ts";
import { type OpenCheck, openChecks, readDecider, refuseFaults } from "../checks/open.ts";
import { WorkerPool } from "../checks/pool.ts";
import type { Reviewer } from "../checks/review.ts";
import type { Decider } from "../decide/decider.ts";
import { STANDARD_QUESTIONS } from "../decide/standard_questions.ts";

export interface Engine extends Decider {
  model: string;
  isLocal: boolean;
  checks: OpenCheck[];
  review: Reviewer;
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
  if (file) await learnAll(file);
  const { model, isLocal, inTime } = file ?? BUILTIN;
  const names = (file?.checks ?? STANDARD_CHECKS).map(({ name }) => name);
  const checks = refuseFaults(await openChecks(names, { config }));
  // With a decision server behind it, a worker mostly waits.
  const pool = new WorkerPool({ config, size: workers, jobsPerWorker: isLocal ? undefined : queue });
  if (isLocal) await warm(pool);
  const decider = file?.deciderWith(pool) ?? pool;
  return {
    model,
    isLocal,
    checks,
    review: pool.review,
    decide: (state, questions, signal) => inTime(signal, (deadline) => decider.decide(state, questions, deadline)),
    close: () => pool.close(),
  };
}

/** Loads the model in every worker, so that a server which says it is healthy can answer at full speed. */
async function warm(pool: WorkerPool): Promise<void> {
  const { signal } = new AbortController();
  await Promise.all(Array.from({ length: pool.size }, () => pool.decide("Ready.", STANDARD_QUESTIONS, signal)));
}
