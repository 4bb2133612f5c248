// Runs the checks over saved sessions as the hooks would have, on several cores, and keeps the sessions' order.
import { dirname } from "node:path";
import type { Result, Step } from "../../hooks/check.ts";
import { orderedMap } from "../base/ordered_map.ts";
import type { Batch } from "../checks/batch.ts";
import type { OpenCheck } from "../checks/open.ts";
import { applicable, type ReviewOptions } from "../checks/review.ts";
import { DOUBT_FROM } from "../guard/guard.ts";
import { isExempt } from "../hosts/files_read.ts";
import { localFiles } from "../hosts/local_files.ts";
import { UNKNOWN_TOOL } from "../hosts/transcript.ts";
import { pathInside } from "../os/exclude.ts";
import { guarded } from "./guarded.ts";
import { type Open, readSource } from "./read_source.ts";
import type { Source } from "./sources.ts";
import type { Read } from "./transcript_file.ts";

export type Event = Read & {
  /** On a result: one for each check that a hook would have run. */
  results?: Result[];
  /** On a result: the host cut the output short, and the rest is gone. */
  isCut?: boolean;
  /** On a call: why the guard would have held it. */
  hold?: string;
};

export type SessionEvent = Extract<Event, { session: unknown }>;

export interface ReplayOptions extends ReviewOptions {
  checks: OpenCheck[];
  batch: Batch;
  open: Open;
  /** Calls before this time are left out. */
  since: number;
  /** `cwd` is the call's folder, and `project` the one in which its session began. */
  isExcluded?(path: string, cwd: string | undefined, project: string | undefined): boolean;
}

/** Prompts and calls wait in the same line as results, and take no time. */
const ENTRIES_PER_RESULT = 2;

export async function* replay(sources: Source[], options: ReplayOptions): AsyncGenerator<Event> {
  const { batch } = options;
  const reads = batch.paced(readAll(sources, options));
  // From here on, prompts, calls and verdicts pass one at a time, in the order of their session.
  yield* guarded(orderedMap(reads, batch.concurrency * ENTRIES_PER_RESULT, (read) => judged(read, options)));
}

async function* readAll(sources: Source[], { open, since }: ReplayOptions): AsyncGenerator<Read> {
  for (const source of sources) {
    for await (const read of readSource(source, open)) {
      const isOld = (read.type === "call" || read.type === "result") && (read.time ?? since) < since;
      if (!isOld) yield read;
    }
  }
}

async function judged(read: Read, options: ReplayOptions): Promise<Event> {
  if (read.type !== "result") return read;
  const { call, session, file } = read;
  if (call.tool !== UNKNOWN_TOOL && !session.format.isWatched(call.tool)) return read;
  if (!read.step) return { type: "skipped", what: "no text" };
  const { checks, batch, signal, dismissed, isExcluded } = options;
  const { savedOutput, isCut, ...seen } = read.step;
  if (isExcluded && isExempt(seen, (path) => isExcluded(path, call.cwd, session.cwd))) return read;
  const whole = savedOutput === undefined ? undefined : await keptOutput(savedOutput, file);
  // Only a check that streams reads `whole`.
  const step = { ...seen, ...whole };
  const results = await batch.review(step, applicable(checks, step), { signal, dismissed, doubtFrom: DOUBT_FROM });
  return { ...read, step: whole ? read.step : seen, results, isCut: savedOutput === undefined ? isCut : !whole };
}

/** A transcript may be a stranger's, so a file that it names is opened only where Claude Code keeps one beside it. */
async function keptOutput(path: string, transcript: string): Promise<Pick<Step, "digest"> | undefined> {
  try {
    const below = pathInside(Deno.realPathSync(dirname(transcript)), Deno.realPathSync(path));
    return below?.split("/").at(-2) === "tool-results" ? await localFiles.savedOutput(path) : undefined;
  } catch {
    // Hosts clear such files away.
    return undefined;
  }
}
