// Joins checks to their decider, thresholds and deadline. Without a decider file it loads neither zod nor yaml.
import type { Check } from "../../hooks/check.ts";
import { STANDARD_CHECKS } from "../../hooks/mod.ts";
import { messageOf, UserError } from "../base/errors.ts";
import { MAX_YAML_BYTES } from "../base/limits.ts";
import { nearestWord } from "../base/suggest.ts";
import { plainLine } from "../text/plain.ts";
import { readSmallText } from "../text/small_file.ts";
import { localJudge, type OpenCheck } from "./judge.ts";

export type { OpenCheck };

/** Read once and handed to every worker: the path may be a pipe, or hold something else by then. */
export interface DeciderText {
  path: string;
  text: string;
  /** Filled as its questions are learned, so that no worker learns them again. */
  heads?: Map<string, string>;
}

export interface OpenOptions {
  /** Without one, the built-in model decides. */
  config?: DeciderText;
  /** Wins over a check's variable. */
  threshold?: number;
}

/** The named checks, in order, with their questions learned. Throws a UserError for an unknown name or a bad file. */
export async function openChecks(names: string[], options: OpenOptions = {}): Promise<OpenCheck[]> {
  const file = options.config && (await import("./from_file.ts")).checksFromFile(options.config);
  const opened = names.map((name): OpenCheck => {
    const check = findCheck(name, file?.checks ?? STANDARD_CHECKS);
    const setting = options.threshold === undefined ? ownThreshold(check) : { threshold: options.threshold };
    return { check, ...setting, judge: file?.judgeOf(check) ?? localJudge(check) };
  });
  for (const open of opened) {
    await file?.learned.get(open.check.questionId)?.head().catch((error) => open.fault = messageOf(error));
  }
  return opened;
}

/** For a command that had better not start than run without one of its checks. */
export function refuseFaults(checks: OpenCheck[]): OpenCheck[] {
  for (const { fault } of checks) if (fault) throw new UserError(fault);
  return checks;
}

/** The decider file in force, if any: the one given, or else `$MM_CONFIG_DIR/agent.decider.yaml`. */
export async function readDecider(given: string | undefined): Promise<DeciderText | undefined> {
  const path = deciderPath(given);
  if (path === undefined) return undefined;
  return { path, text: await readSmallText(path, MAX_YAML_BYTES), heads: new Map() };
}

/** Never one from the working directory, which may be a stranger's repository. */
function deciderPath(config: string | undefined): string | undefined {
  const folder = Deno.env.get("MM_CONFIG_DIR");
  if (config !== undefined || !folder) return config;
  const path = `${folder}/agent.decider.yaml`;
  try {
    Deno.lstatSync(path);
  } catch (error) {
    // Any other fault is for the reader to report: the user meant that file to decide.
    if (error instanceof Deno.errors.NotFound) return undefined;
  }
  return path;
}

export function findCheck(name: string, checks: readonly Check[]): Check {
  const found = checks.find((check) => check.name === name);
  if (found) return found;
  const names = checks.map((check) => check.name);
  const guess = nearestWord(name, names);
  const remedy = guess
    ? `did you mean "${guess}"?`
    : `the checks are ${names.join(", ")}; a decider file given with --config can define more`;
  throw new UserError(`unknown check "${plainLine(name, 60)}"; ${remedy}`);
}

function ownThreshold({ threshold, thresholdVariable }: Check): Pick<OpenCheck, "threshold" | "fault"> {
  const text = thresholdVariable && Deno.env.get(thresholdVariable)?.trim();
  if (!text) return { threshold };
  if (Number(text) >= 0 && Number(text) <= 1) return { threshold: Number(text) };
  return { threshold, fault: `${thresholdVariable} must be a number from 0 to 1, but is "${plainLine(text, 40)}"` };
}
