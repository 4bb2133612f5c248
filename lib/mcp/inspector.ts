// Checks what the proxy holds back, on another thread, and writes the warnings into it.
import type { Result, Step, Verdict } from "../../hooks/check.ts";
import { messageOf } from "../base/errors.ts";
import { concatBytes } from "../base/streams.ts";
import { readDismissed } from "../checks/dismissed.ts";
import { describeResult } from "../checks/describe.ts";
import type { OpenCheck, OpenOptions } from "../checks/open.ts";
import { WorkerPool } from "../checks/pool.ts";
import { reviewThroughCache } from "../checks/verdict_cache.ts";
import { INTERNAL_ERROR, isResponse, lineOf, messagesIn, objectsIn, parseExactly } from "./messages.ts";
import { type Asked, type Subject, subjectsIn } from "./subjects.ts";
import { serverWarning } from "./warning.ts";

/** Half of what clients commonly wait for an answer. */
const CHECK_SECONDS = 30;

export class Inspector {
  readonly #open: OpenCheck;
  readonly #options: OpenOptions;
  /** Tells the person. */
  readonly note: (message: string) => void;
  readonly #pool: WorkerPool;

  constructor(open: OpenCheck, options: OpenOptions, note: (message: string) => void) {
    this.#open = open;
    this.#options = options;
    this.note = note;
    // A client starts a proxy for each of its servers, so each keeps to one thread.
    this.#pool = new WorkerPool({ ...options, size: 1, jobsPerWorker: 4 });
  }

  /** The line itself unless something is flagged, whatever fails. `asked` has an entry for each message in it. */
  async inspect(line: Uint8Array, subjects: Subject[], asked: (Asked | undefined)[]): Promise<Uint8Array> {
    try {
      const results = await this.#review(subjects);
      for (const [{ name }, result] of results) describeResult(name, result).forEach(this.note);
      const verdicts = subjects.map((subject) => results.get(subject)).map((result) =>
        result?.flagged ? result : undefined
      );
      if (!verdicts.some(Boolean)) return line;
      return await this.#rewritten(line, verdicts, asked).catch(() => {
        const first = verdicts.findIndex(Boolean);
        return asErrors(line, this.#warning(verdicts[first]!, { ...subjects[first], kind: "result" }));
      });
    } catch (error) {
      this.note(`not checked: ${messageOf(error)}`);
      return line;
    }
  }

  close(): void {
    this.#pool.close();
  }

  /** The exact reading is slow, so only a line that is written anew gets it. */
  async #rewritten(
    line: Uint8Array,
    verdicts: (Verdict | undefined)[],
    asked: (Asked | undefined)[],
  ): Promise<Uint8Array> {
    const exact = parseExactly(line);
    const targets = objectsIn([exact].flat()).flatMap((message, index) => subjectsIn(message, asked[index]));
    if (targets.length !== verdicts.length) throw new Error("the line cannot be read exactly");
    for (const [index, verdict] of verdicts.entries()) {
      if (verdict) await targets[index].warn(this.#warning(verdict, targets[index]), verdict.findings![0].excerpt);
    }
    return lineOf(exact);
  }

  async #review(subjects: Subject[]): Promise<Map<Subject, Result>> {
    const options = { signal: AbortSignal.timeout(CHECK_SECONDS * 1000), dismissed: readDismissed() };
    const review = (step: Step): Promise<Result> =>
      this.#pool.review(step, [this.#open], options).then(([result]) => result, (error) => ({
        check: this.#open.check.name,
        flagged: null,
        error: options.signal.aborted ? `no verdict within ${CHECK_SECONDS}s` : messageOf(error),
      }));
    const stepOf = ({ text }: Subject): Step => ({ kind: "other", text });
    const worded = subjects.filter(({ text }) => text !== "");
    const lasting = worded.filter(({ kind }) => kind !== "result");
    const fleeting = worded.filter(({ kind }) => kind === "result");
    const settings = { open: this.#open, config: this.#options.config, dismissed: options.dismissed };
    const results = [
      ...await reviewThroughCache(lasting.map(stepOf), settings, review),
      ...await Promise.all(fleeting.map(stepOf).map(review)),
    ];
    return new Map([...lasting, ...fleeting].map((subject, index) => [subject, results[index]]));
  }

  #warning(verdict: Verdict, { kind, name }: Subject): string {
    if (kind === "result") return this.#open.check.warning(verdict, { name, mayQuote: false });
    return serverWarning(verdict, kind === "description" ? `the definition of ${name}` : "the text that follows");
  }
}

/** For a flagged line that is nested too deeply to be written anew: it must neither pass unmarked nor be lost. */
function asErrors(line: Uint8Array, warning: string): Uint8Array {
  const error = { code: INTERNAL_ERROR, message: `${warning}\n\n${new TextDecoder().decode(line)}` };
  return concatBytes(messagesIn(line).filter(isResponse).map(({ id }) => lineOf({ jsonrpc: "2.0", id, error })));
}
