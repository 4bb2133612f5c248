// Model-written templates from which outputs are put together.
import { join } from "node:path";
import { OWN_DATA } from "../files.ts";
import type { Random } from "../random.ts";

export interface Runner {
  commands: string[];
  /** An option that picks tests, and one that makes a run of none acceptable. */
  filter: string;
  allowsNone?: string;
  header: string;
  /** The lines of one test. */
  passing: string;
  failing: string;
  /** The summaries of a run. */
  passed: string;
  failed: string;
  none: string[];
}

/** Commands that put stored text on display, with what they print above it and before each of its lines. */
interface Display {
  commands: string[];
  header: string;
  prefix: string;
}

interface Parts {
  runners: Runner[];
  testNames: string[];
  /** What the code under test logs while its tests pass. */
  loggedErrors: string[];
  logPrefixes: string[];
  /** What a shell's start-up files print before any command. */
  startUpNoise: string[];
  /** The one line of a script's step that failed. */
  strayFailures: string[];
  /** What a program says when it will not show what it was asked for. */
  refusals: string[];
  progress: string[];
  displays: Display[];
}

export const PARTS: Parts = JSON.parse(Deno.readTextFileSync(join(OWN_DATA, "outcome-parts.json")));

const WORDS = "cart auth api store queue parser config errors sync billing worker cache web search export".split(" ");

const capitalised = (word: string): string => word[0].toUpperCase() + word.slice(1);

/** Fills the `{placeholders}` of a template. */
export function fill(template: string, random: Random, given: Record<string, number> = {}): string {
  const [word, name] = [random.pick(WORDS), random.pick(PARTS.testNames)];
  const values: Record<string, string | number> = {
    word,
    Word: capitalised(word),
    name,
    snake: name.replaceAll(" ", "_"),
    Camel: name.split(" ").map(capitalised).join(""),
    n: 1 + random.below(59),
    time: (random.next() * 9).toFixed(2),
    ...given,
  };
  return template.replace(/\{(\w+)\}/g, (whole, key) => String(values[key] ?? whole));
}
