// A small log of hook runs, for `mm hooks status`: a hook that never fires looks the same as one that finds nothing.
// It holds no text, path, command or error message, since each of these can quote what was checked.
import { join } from "node:path";
import { isObject, tryParseJson } from "../base/json.ts";
import { MAX_HOOK_LOG_BYTES } from "../base/limits.ts";
import { stateDir } from "../os/paths.ts";

const VERSION = 1;

export const LOG_VARIABLE = "MM_HOOK_LOG";

export interface Run {
  host?: string;
  tool?: string;
  /** "skipped" means that no check applied, or that the path is excluded. A call that the guard lets pass is not logged. */
  result: "clean" | "warned" | "not checked" | "skipped" | "held";
  /** The checks that had this result. */
  checks?: string[];
  fault?: "event" | "setup" | "check" | "guard";
}

export interface LoggedRun extends Run {
  time: string;
  ms: number;
}

export function logIsOff(): boolean {
  return /^(off|0|false|no)$/i.test(Deno.env.get(LOG_VARIABLE) ?? "");
}

export function logPath(): string {
  return join(stateDir(), "hook-runs.jsonl");
}

/** Never throws: a full disk or a read-only home must not cost a warning. */
export function logRun(run: Run): void {
  if (logIsOff()) return;
  const entry = { version: VERSION, time: new Date().toISOString(), ms: Math.round(performance.now()), ...run };
  try {
    append(new TextEncoder().encode(JSON.stringify(entry) + "\n"));
  } catch {
    // `mm hooks status` then shows no runs, or why it cannot read them.
  }
}

// One write in append mode is atomic, so parallel hooks need no lock. Exactly one of them writes across the size limit,
// and that one moves the file aside.
function append(line: Uint8Array): void {
  const path = logPath();
  Deno.mkdirSync(stateDir(), { recursive: true, mode: 0o700 });
  const file = Deno.openSync(path, { append: true, create: true, mode: 0o600 });
  let end: number;
  try {
    file.writeSync(line);
    end = file.seekSync(0, Deno.SeekMode.Current);
  } finally {
    file.close();
  }
  if (end % MAX_HOOK_LOG_BYTES < line.length) Deno.renameSync(path, `${path}.old`);
}

/** Oldest first. Damaged lines, and those of another version, are left out. */
export function readRuns(): LoggedRun[] {
  return [`${logPath()}.old`, logPath()].flatMap(linesOf).map(tryParseJson).filter(isLoggedRun);
}

function linesOf(path: string): string[] {
  try {
    return Deno.readTextFileSync(path).split("\n");
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return [];
    throw error;
  }
}

function isLoggedRun(value: unknown): value is LoggedRun {
  return isObject(value) && value.version === VERSION && typeof value.time === "string" &&
    typeof value.ms === "number" && typeof value.result === "string" && Array.isArray(value.checks ?? []);
}
