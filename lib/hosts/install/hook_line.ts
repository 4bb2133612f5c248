// The shell lines that a host runs, and how mm knows such a line for its own.
import { isAbsolute, relative, resolve, sep } from "node:path";
import { selfCommand } from "../../os/self.ts";
import { shellQuote } from "../../os/shell_quote.ts";

/** A file that a team shares cannot name one person's copy. */
export const SHARED_PROGRAM = '"${MM_BIN:-mm}"';

const GUARD_MISSING = "mm: the guard did not run, so nothing is being held. See: mm hooks status";

/** One shell word, as `quote` or a host's project folder gives it: no operator stands outside quotes. */
const WORD = String.raw`(?:[\w@%+=:,./-]|'[^']*'|\\'|"\$[{(][^"]*")+`;
const VARIABLES = String.raw`(?:[A-Z_]+=[\w.-]+ )*`;
const PROGRAM = String.raw`"\$\{MM_BIN:-mm\}"|(?='?(?:/|[A-Za-z]:|\\\\))${WORD}(?: ${WORD})*?`;
const CHECK = String
  .raw`check injection,outcome,on-topic(?:,[\w-]+)* --hook(?: --guard| --(?:config|exclude) ${WORD})*`;
/** Another program may have a `guard` command too, and only its last words show a line to be mm's. */
const GUARD = String.raw`guard \|\| echo '[^']*mm: [^']*'(?: >&2)?`;
/** Identifies mm's lines in files that outlive this version, so it must keep matching what was ever written. */
const OUR_COMMAND = new RegExp(
  String.raw`^${VARIABLES}(?<program>${PROGRAM}) (?:${CHECK} \|\| true|(?<guard>${GUARD}))$`,
);

export interface LineOptions {
  /** For a project's file: its folder now, and the shell word that gives it when the hook runs. */
  project?: { folder: string; word: string };
  /** Puts the line in braces, so that a here-document after it reaches mm. */
  grouped?: boolean;
  /** Values must be plain words or numbers. */
  variables: Record<string, string>;
}

export interface CheckOptions {
  /** The three checks, and then a decider file's own. */
  checks: string[];
  guard?: boolean;
  config?: string;
  exclude: string[];
}

export function checkLine({ checks, guard, config, exclude }: CheckOptions, options: LineOptions): string {
  const words = ["check", checks.join(","), "--hook"];
  if (guard) words.push("--guard");
  if (config !== undefined) words.push("--config", pathWord(resolve(config), options.project));
  for (const glob of exclude) words.push("--exclude", quote(glob));
  return lineOf([...words, "|| true"], options);
}

/** Where mm is missing or was killed, the line says so itself: by the host's `reply`, or else on standard error. */
export function guardLine(reply: (fault: string) => object | undefined, options: LineOptions): string {
  const lastWords = JSON.stringify(reply(GUARD_MISSING));
  return lineOf(["guard || echo", lastWords ? quote(lastWords) : `${quote(GUARD_MISSING)} >&2`], options);
}

// A line never fails: the shell's 127 for a missing program would replace a tool's output in Gemini CLI, and deny the
// call in Copilot CLI.
function lineOf(words: string[], { project, grouped, variables }: LineOptions): string {
  const assignments = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
  const program = project ? [SHARED_PROGRAM] : selfCommand().map(quote);
  const line = [...assignments, ...program, ...words].join(" ");
  return grouped ? `{ ${line}; }` : line;
}

export function isOurLine(line: unknown): line is string {
  return typeof line === "string" && partsOf(line) !== undefined;
}

/** The shell words that start mm in one of its lines. */
export function programOf(line: string): string {
  return partsOf(line)!.program;
}

export function isGuardLine(line: string): boolean {
  return partsOf(line)?.guard !== undefined;
}

function partsOf(line: string): Record<string, string> | undefined {
  return line.replace(/^\{ ([^]*); \}$/, "$1").match(OUR_COMMAND)?.groups;
}

function pathWord(path: string, project: LineOptions["project"]): string {
  const below = project ? relative(project.folder, path) : path;
  const isInside = project && !isAbsolute(below) && below.split(sep)[0] !== "..";
  return isInside ? `${project.word}/${quote(below)}` : quote(path);
}

/** Gemini CLI expands `$NAME` in its settings before any shell sees the quotes, so a `$` is parted from what follows. */
function quote(word: string): string {
  return shellQuote(word).replaceAll("$", () => "$''");
}
