/** Whether `promise` settles in time. It leaves no timer behind. */
export async function settlesWithin(promise: Promise<unknown>, milliseconds: number): Promise<boolean> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<boolean>((resolve) => timer = setTimeout(resolve, milliseconds, false));
  const settled = await Promise.race([promise.then(() => true, () => true), late]);
  clearTimeout(timer);
  return settled;
}

// Enough for work that was told to stop to end its processes; work that ignores its signal is then abandoned.
const WIND_DOWN_MS = 1000;

/** The result of `work`, or undefined if it took too long. Rejects if `work` does or `signal` fires. */
export async function withDeadline<Result>(
  milliseconds: number,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result | undefined> {
  signal.throwIfAborted();
  const limit = new AbortController();
  const stopped = new Promise<undefined>((resolve) => limit.signal.addEventListener("abort", () => resolve(undefined)));
  const abort = (): void => limit.abort(signal.reason);
  signal.addEventListener("abort", abort);
  const timer = setTimeout(() => limit.abort(new DOMException("timed out", "TimeoutError")), milliseconds);
  try {
    const running = work(limit.signal);
    const result = await Promise.race([stopped, running]);
    if (!limit.signal.aborted) return result;
    await settlesWithin(running, WIND_DOWN_MS);
    signal.throwIfAborted();
    return undefined;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}
