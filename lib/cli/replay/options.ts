// What the command line of `mm replay` asks for.
import { resolve } from "node:path";
import { STANDARD_CHECKS } from "../../../hooks/mod.ts";
import { UserError } from "../../base/errors.ts";
import { type OpenCheck, openChecks, type OpenOptions, readDecider, refuseFaults } from "../../checks/open.ts";
import { excluder } from "../../os/exclude.ts";
import { FORMATS } from "../../replay/formats.ts";
import type { ReplayOptions } from "../../replay/replay.ts";
import { type Source, sourcesAt, sourcesOf, withoutRepeats } from "../../replay/sources.ts";
import { type Args, usageError } from "../args.ts";

const MINUTES: Record<string, number> = { m: 1, h: 60, d: 24 * 60, w: 7 * 24 * 60 };
const SEARCHED = FORMATS.filter(({ places }) => places);

/** In milliseconds since 1970. */
export function sinceOf(args: Args): number {
  const given = args.value("since");
  if (given === undefined) return 0;
  const [, count, unit] = given.match(/^(\d+(?:\.\d+)?)([mhdw])$/) ?? [];
  if (unit) return Date.now() - Number(count) * MINUTES[unit] * 60_000;
  // With a time of day, a date is read in the local zone.
  const day = /^\d{4}-\d\d-\d\d$/.test(given) ? Date.parse(`${given}T00:00`) : NaN;
  if (!Number.isNaN(day)) return day;
  const forms = "a span such as 30m, 12h, 7d or 2w, or a day such as 2026-03-01";
  throw usageError("replay", `--since takes ${forms}, not "${given}".`);
}

/** The checks of an installed hook with these flags: the standard ones, and those of a decider file. */
export async function chosenChecks(args: Args): Promise<{ checks: OpenCheck[]; options: OpenOptions }> {
  const threshold = args.number("threshold", { min: 0, max: 1 });
  for (const { thresholdVariable, flagsLow } of threshold === undefined ? [] : STANDARD_CHECKS) {
    if (thresholdVariable && !flagsLow) Deno.env.set(thresholdVariable, String(threshold));
  }
  const config = await readDecider(args.value("config"));
  const all = config ? (await import("../../checks/from_file.ts")).checksFromFile(config).checks : STANDARD_CHECKS;
  const checks = await openChecks(all.map(({ name }) => name), { config });
  refuseFaults(checks);
  return { checks, options: { config } };
}

export function exclusion(args: Args): ReplayOptions["isExcluded"] {
  if (!args.has("exclude")) return undefined;
  const isExcluded = excluder(args.values("exclude"));
  return (path, cwd = ".", project = cwd) => isExcluded(resolve(cwd, path), project);
}

/** Throws a UserError that says where it looked, where there is nothing to read. */
export async function chosenSources(args: Args): Promise<Source[]> {
  const given = [...args.operands, ...args.rest ?? []];
  const words = given.length > 0 ? given : SEARCHED.map(({ name }) => name);
  const found = withoutRepeats((await Promise.all(words.map(sourcesFor))).flat());
  if (found.length === 0) throw new UserError(nothingFound(words));
  return given.length > 0 ? found : found.sort((a, b) => a.changed - b.changed);
}

async function sourcesFor(word: string): Promise<Source[]> {
  const format = SEARCHED.find(({ name }) => name === word);
  if (format) return await sourcesOf(format, Deno.cwd());
  if (word === "cursor") throw new UserError("Cursor saves no results of its tools, so there is nothing to check");
  if (word !== "opencode") return sourcesAt(word);
  throw new UserError("OpenCode keeps its sessions in a database; replay one with: opencode export ID | mm replay -");
}

function nothingFound(words: string[]): string {
  const places = SEARCHED.filter(({ name }) => words.includes(name)).flatMap(({ places }) => places!(Deno.cwd()));
  if (places.length === 0) return `there is no transcript in ${words.join(", ")}`;
  return `no saved session began in this folder. Looked in:${places.map(({ folder }) => `\n  ${folder}`).join("")}\n` +
    "Run it where you start your agent, or name a transcript or a folder of them: mm replay ~/.claude/projects";
}
