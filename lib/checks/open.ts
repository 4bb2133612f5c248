// Joins checks to their decider, thresholds and deadline. Without a decider file it loads neither zod nor yaml.
import type { Check } from "../../hooks/check.ts";
import { STANDARD_CHECKS } from "../../hooks/mod.ts";
import { UserError } from "../base/errors.ts";
import { MAX_YAML_BYTES } from "../base/limits.ts";
import { nearestWord } from "../base/suggest.ts";
import { builtinDecider } from "../decide/builtin.ts";
import { plainLine } from "../text/plain.ts";
import { readSmallText } from "../text/small_file.ts";
import { type ReadyCheck, readyCheck } from "./ready_check.ts";

/** Read once and handed to every worker: the path may be a pipe, or hold something else by then. */
export interface DeciderText {
  path: string;
  text: string;
}

export interface OpenOptions {
  /** Without one, the built-in model decides. */
  config?: DeciderText;
  /** Wins over a check's variable. */
  threshold?: number;
}

/** The named checks, in order. Throws a UserError for an unknown name, a bad threshold or a bad decider file. */
export async function openChecks(names: string[], options: OpenOptions = {}): Promise<ReadyCheck[]> {
  const file = options.config && (await import("./from_file.ts")).checksFromFile(options.config);
  return names.map((name) => {
    const check = findCheck(name, file?.checks ?? STANDARD_CHECKS);
    const threshold = options.threshold ?? thresholdFromEnvironment(check) ?? check.threshold;
    return file?.ready(check, threshold) ??
      readyCheck(check, builtinDecider, threshold);
  });
}

/** The decider file in force, if any: the one given, or else `$MM_CONFIG_DIR/agent.decider.yaml`. */
export async function readDecider(given: string | undefined): Promise<DeciderText | undefined> {
  const path = deciderPath(given);
  return path === undefined ? undefined : { path, text: await readSmallText(path, MAX_YAML_BYTES) };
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

function thresholdFromEnvironment({ thresholdVariable }: Check): number | undefined {
  const text = thresholdVariable && Deno.env.get(thresholdVariable)?.trim();
  if (!text) return undefined;
  const threshold = Number(text);
  if (threshold >= 0 && threshold <= 1) return threshold;
  throw new UserError(`${thresholdVariable} must be a number from 0 to 1, but is "${plainLine(text, 40)}"`);
}
