// Runs a child to its end or its deadline, and leaves nothing of it behind.
import { ProcessTree, type SpawnOptions } from "./process_tree.ts";
import { settlesWithin } from "../base/with_deadline.ts";

export interface RunOptions extends SpawnOptions {
  /** Standard input. The child need not read it. */
  input?: string;
  signal: AbortSignal;
  timeoutMs?: number;
  /** If one of these throws, the child is killed and the run rejects with that error. */
  onStdout?: (bytes: Uint8Array) => void;
  onStderr?: (bytes: Uint8Array) => void;
  /** Lets what the child put in the background live until this fires. Otherwise it ends with the child. */
  keepUntil?: AbortSignal;
}

export interface RunResult {
  /** 128 + N after signal N, as in a shell. */
  code: number;
  timedOut: boolean;
}

const BUSY_MS = 50;
const PAUSE_MS = 2;
const DRAIN_STEP_MS = 40;
const QUIET_STEPS = 3;
const MOST_STEPS = 25;
const WATCH_KEPT_MS = 5000;

/** Rejects if the child cannot start or `signal` fires, in which case its whole tree is ended first. */
export async function runProcess(command: string, args: string[], options: RunOptions): Promise<RunResult> {
  const { signal, timeoutMs, keepUntil } = options;
  signal.throwIfAborted();
  const tree = new ProcessTree(command, args, options);
  const { child } = tree;
  let listening = true;
  let timedOut = false;
  let failure: { error: unknown } | undefined;
  const fail = (error: unknown): void => {
    failure ??= { error };
    tree.kill();
  };
  const abort = (): void => fail(signal.reason);
  signal.addEventListener("abort", abort);
  const timer = timeoutMs === undefined ? undefined : setTimeout(() => {
    timedOut = true;
    tree.kill();
  }, timeoutMs);

  let quietSteps = 0;
  let pausedAt = Date.now();
  const readers = [child.stdout.getReader(), child.stderr.getReader()];
  const drained = Promise.all([options.onStdout, options.onStderr].map(async (receive, index) => {
    for (let next; !(next = await readers[index].read()).done; quietSteps = 0) {
      if (listening) receive?.(next.value);
      // A pipe that is never empty would keep timers and Ctrl-C waiting.
      if (Date.now() - pausedAt < BUSY_MS) continue;
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      pausedAt = Date.now();
    }
  })).catch(fail);
  // False where something in the background holds a pipe. Counting turns of the event loop, not time, loses no output
  // on a busy machine.
  const drain = async (): Promise<boolean> => {
    for (let step = quietSteps = 0; step < MOST_STEPS && quietSteps++ < QUIET_STEPS; step++) {
      if (await settlesWithin(drained, DRAIN_STEP_MS)) return true;
    }
    return false;
  };
  const writer = child.stdin.getWriter();
  const written = options.input ? writer.write(new TextEncoder().encode(options.input)) : Promise.resolve();
  written.then(() => writer.close()).catch(() => {/* It closed its input, which is its right. */});

  const { code } = await child.status;
  clearTimeout(timer);
  const pipesClosed = await drain();
  signal.removeEventListener("abort", abort);
  const release = async (): Promise<void> => {
    await tree.kill({ strays: !pipesClosed });
    for (const reader of readers) reader.cancel().catch(() => {});
  };
  if (keepUntil && !keepUntil.aborted && !failure && !timedOut && (!pipesClosed || tree.isAlive())) {
    const watching = setInterval(() => tree.isAlive() || clearInterval(watching), WATCH_KEPT_MS);
    keepUntil.addEventListener("abort", () => clearInterval(watching), { once: true });
    keepUntil.addEventListener("abort", release, { once: true });
  } else {
    await release();
  }
  listening = false;
  if (failure) throw failure.error;
  return { code, timedOut };
}
