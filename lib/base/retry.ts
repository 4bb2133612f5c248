import { sleep } from "./sleep.ts";

export interface RetryOptions {
  attempts: number;
  /** In milliseconds. It doubles with each attempt, less up to a quarter, so that clients do not return in step. */
  firstWait: number;
  /** A failure that needs a longer wait is final. */
  longestWait: number;
  /** Undefined for a failure that will not pass. Else `retryAfter`, where the server has named a wait. */
  passing(error: unknown): { retryAfter?: number } | undefined;
  onRetry?(error: unknown, attempt: number, waitMs: number): void;
}

/** Rejects with the last failure, also if `signal` fires during a wait. */
export async function retry<Result>(
  work: () => Promise<Result>,
  signal: AbortSignal,
  { attempts, firstWait, longestWait, passing, onRetry }: RetryOptions,
): Promise<Result> {
  for (let attempt = 1;; attempt++) {
    try {
      return await work();
    } catch (error) {
      signal.throwIfAborted();
      const failure = passing(error);
      const waitMs = failure?.retryAfter ?? Math.round(firstWait * 2 ** (attempt - 1) * (1 - Math.random() / 4));
      if (!failure || attempt === attempts || waitMs > longestWait) throw error;
      onRetry?.(error, attempt, waitMs);
      await sleep(waitMs, signal);
      if (signal.aborted) throw error;
    }
  }
}

/** The wait that a response asks for, in milliseconds. */
export function retryAfter(headers: Headers): number | undefined {
  const [milliseconds, after] = [headers.get("retry-after-ms"), headers.get("retry-after")];
  const waits = [Number(milliseconds || NaN), Number(after || NaN) * 1000, Date.parse(after ?? "") - Date.now()];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}
