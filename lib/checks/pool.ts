// Runs checks and the built-in model on all cores, and keeps the calling thread free.
import type { Result } from "../../hooks/check.ts";
import { UserError } from "../base/errors.ts";
import type { Decision, Questions } from "../decide/decider.ts";
import type { OpenOptions } from "./open.ts";
import type { Reviewer } from "./review.ts";
import type { Task, WorkerReply, WorkerRequest } from "./worker.ts";

export interface PoolOptions extends OpenOptions {
  /** The most workers to start. The default is one for each core. */
  size?: number;
  /** The default of 2 has the next job ready when one ends. More only helps where the decider is a server. */
  jobsPerWorker?: number;
}

interface Job {
  id: number;
  task: Task;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

interface Thread {
  worker: Worker;
  jobs: Map<number, Job>;
}

/** Workers start as work arrives. One that dies fails its own jobs only, and is replaced. Callers bound the queue. */
export class WorkerPool {
  readonly size: number;
  readonly #jobsPerWorker: number;
  readonly #options: OpenOptions;
  readonly #threads = new Set<Thread>();
  readonly #queue = new Set<Job>();
  #nextId = 0;
  #closed = false;

  constructor({ size = navigator.hardwareConcurrency, jobsPerWorker = 2, config, threshold }: PoolOptions = {}) {
    this.size = size;
    this.#jobsPerWorker = jobsPerWorker;
    this.#options = { config, threshold };
  }

  /** The workers open the checks again, by their names and this pool's options. */
  readonly review: Reviewer = (step, checks, { signal, ...options }) => {
    const names = checks.map(({ check }) => check.name);
    return this.#submit({ kind: "review", step, names, opening: this.#options, options }, signal) as Promise<Result[]>;
  };

  /** Always the built-in model: a decider that is a server needs no worker. */
  decide(state: string, questions: Questions, signal: AbortSignal): Promise<Decision> {
    return this.#submit({ kind: "decide", state, questions, opening: this.#options }, signal) as Promise<Decision>;
  }

  embed(texts: number[][], signal: AbortSignal): Promise<Float32Array[]> {
    return this.#submit({ kind: "embed", texts }, signal) as Promise<Float32Array[]>;
  }

  /** Ends the workers. Unfinished jobs reject. */
  close(): void {
    this.#closed = true;
    const error = new Error("the worker pool was closed");
    for (const job of this.#queue) job.reject(error);
    this.#queue.clear();
    for (const thread of this.#threads) this.#end(thread, error);
  }

  async #submit(task: Task, signal: AbortSignal): Promise<unknown> {
    signal.throwIfAborted();
    if (this.#closed) throw new Error("the worker pool was closed");
    const { promise, resolve, reject } = Promise.withResolvers<unknown>();
    const job = { id: this.#nextId++, task, resolve, reject };
    const cancel = (): void => {
      this.#queue.delete(job);
      // A started job keeps its place until the worker answers, since the model cannot be interrupted.
      for (const thread of this.#threads) if (thread.jobs.has(job.id)) send(thread, { id: job.id });
      reject(signal.reason);
    };
    signal.addEventListener("abort", cancel);
    this.#queue.add(job);
    this.#dispatch();
    return await promise.finally(() => signal.removeEventListener("abort", cancel));
  }

  #dispatch(): void {
    for (const job of this.#queue) {
      const thread = this.#freeThread();
      if (!thread) return;
      this.#queue.delete(job);
      try {
        send(thread, { id: job.id, task: job.task });
        thread.jobs.set(job.id, job);
      } catch (error) {
        job.reject(error);
      }
    }
  }

  #freeThread(): Thread | undefined {
    let idlest: Thread | undefined;
    for (const thread of this.#threads) if (!idlest || thread.jobs.size < idlest.jobs.size) idlest = thread;
    if (!idlest || (idlest.jobs.size > 0 && this.#threads.size < this.size)) return this.#start();
    return idlest.jobs.size < this.#jobsPerWorker ? idlest : undefined;
  }

  #start(): Thread {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const thread: Thread = { worker, jobs: new Map() };
    worker.onmessage = ({ data: reply }: MessageEvent<WorkerReply>): void => {
      const job = thread.jobs.get(reply.id);
      thread.jobs.delete(reply.id);
      if ("value" in reply) job?.resolve(reply.value);
      else job?.reject(reply.userError ? new UserError(reply.error) : new Error(reply.error));
      this.#dispatch();
    };
    worker.onerror = (event: ErrorEvent): void => {
      event.preventDefault();
      this.#end(thread, new Error(`a worker stopped: ${event.message}`));
      this.#dispatch();
    };
    this.#threads.add(thread);
    return thread;
  }

  #end(thread: Thread, error: Error): void {
    this.#threads.delete(thread);
    thread.worker.terminate();
    for (const job of thread.jobs.values()) job.reject(error);
  }
}

function send({ worker }: Thread, request: WorkerRequest): void {
  worker.postMessage(request);
}
