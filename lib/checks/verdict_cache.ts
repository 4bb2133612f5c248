// Remembers the verdicts on texts that come again in every session. It is only a cache: where it is missing, damaged
// or cannot be written, the texts are checked again.
import { Buffer } from "node:buffer";
import { dirname, join } from "node:path";
import { isVerdict, type Result, type Step, type Verdict } from "../../hooks/check.ts";
import { isObject, type JsonObject } from "../base/json.ts";
import { VERSION } from "../base/version.ts";
import { loadCalibration } from "../model/load.ts";
import { cacheDir } from "../os/paths.ts";
import { replaceFile } from "../os/replace_file.ts";
import type { DeciderText, OpenCheck } from "./open.ts";

/** The format's version is in its name. */
const FILE = "verdicts-v1.json";
const MOST_VERDICTS = 2048;

/** All that a verdict depends on, besides its step. */
export interface ReviewSettings {
  open: OpenCheck;
  config?: DeciderText;
  dismissed: ReadonlySet<string>;
  doubtFrom?: number;
}

/** A result for each step. `review` gets only those that were never judged under these settings. */
export async function reviewThroughCache(
  steps: Step[],
  { open, config, dismissed, doubtFrom }: ReviewSettings,
  review: (step: Step) => Promise<Result>,
): Promise<Result[]> {
  if (steps.length === 0) return [];
  // Each training writes a new calibration, which so stands for the weights.
  const model = [VERSION, loadCalibration(), config?.text, ...config?.heads?.values() ?? []];
  const settings = await hashOf([model, open.check.name, open.threshold, open.fault, doubtFrom, [...dismissed].sort()]);
  const keys = await Promise.all(steps.map((step) => hashOf([settings, step])));
  const known = readCache();
  const results = await Promise.all(keys.map((key, index) => verdictIn(known[key]) ?? review(steps[index])));

  const lasting = keys.map((key, index): [string, Result] => [key, results[index]])
    .filter(([, result]) => isVerdict(result) && !result.incomplete);
  if (lasting.some(([key, result]) => known[key] !== result)) writeCache(lasting);
  return results;
}

async function hashOf(value: unknown): Promise<string> {
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(JSON.stringify(value)));
  return Buffer.from(hash, 0, 16).toString("hex");
}

function verdictIn(value: unknown): Verdict | undefined {
  if (!isObject(value) || !Array.isArray(value.findings)) return undefined;
  const { flagged, score, findings, doubts = [] } = value;
  const isFinding = (finding: unknown): boolean =>
    isObject(finding) && ["line", "start", "end", "score"].every((key) => typeof finding[key] === "number") &&
    typeof finding.excerpt === "string" && typeof finding.id === "string";
  const isWhole = flagged === findings.length > 0 && typeof score === "number" &&
    Array.isArray(doubts) && [...findings, ...doubts].every(isFinding);
  return isWhole ? value as unknown as Verdict : undefined;
}

function readCache(): JsonObject {
  try {
    return { ...JSON.parse(Deno.readTextFileSync(join(cacheDir(), FILE))) };
  } catch {
    return {};
  }
}

/** The newest come last, and the oldest make room. The file is read again, as another mm may have added to it. */
function writeCache(newest: [string, Result][]): void {
  const keys = new Set(newest.map(([key]) => key));
  const entries = [...Object.entries(readCache()).filter(([key]) => !keys.has(key)), ...newest];
  try {
    const path = join(cacheDir(), FILE);
    Deno.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    replaceFile(path, JSON.stringify(Object.fromEntries(entries.slice(-MOST_VERDICTS))), 0o600);
  } catch { /* The next run checks again. */ }
}
