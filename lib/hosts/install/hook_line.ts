// The shell line that a host runs, and how mm knows such a line for its own.
import { isAbsolute, relative, resolve, sep } from "node:path";
import { selfCommand } from "../../os/self.ts";
import { shellQuote } from "../../os/shell_quote.ts";

const CALL = " check injection,outcome,on-topic --hook";
/** Without it, the shell's 127 for a missing program would replace a tool's output in Gemini CLI. */
const GUARD = " || true";
const VARIABLES = /^(?:[A-Z_]+=[\w.-]+ )*/;

/** A file that a team shares cannot name one person's copy. */
export const SHARED_PROGRAM = '"${MM_BIN:-mm}"';

/** One shell word, as `quote` or a host's project folder gives it: no operator stands outside quotes. */
const WORD = String.raw`(?:[\w@%+=:,./-]|'[^']*'|\\'|"\$[{(][^"]*")+`;
const PROGRAM = String.raw`(?:"\$\{MM_BIN:-mm\}"|(?='?(?:/|[A-Za-z]:|\\\\))${WORD}(?: ${WORD})*?)`;
/** Identifies mm's lines in files that outlive this version, so it must keep matching what was ever written. */
const OUR_LINE = new RegExp(`${VARIABLES.source}${PROGRAM}${CALL}(?: --(?:config|exclude) ${WORD})* \\|\\| true$`);

export interface LineOptions {
  /** For a project's file: its folder now, and the shell word that gives it when the hook runs. */
  project?: { folder: string; word: string };
  config?: string;
  exclude: string[];
  /** Values must be plain words or numbers. */
  variables: Record<string, string>;
}

export function hookLine({ project, config, exclude, variables }: LineOptions): string {
  const assignments = Object.entries(variables).map(([name, value]) => `${name}=${value} `);
  const program = project ? SHARED_PROGRAM : selfCommand().map(quote).join(" ");
  const flags = exclude.map((glob) => ` --exclude ${quote(glob)}`);
  if (config !== undefined) flags.unshift(` --config ${pathWord(resolve(config), project)}`);
  return assignments.join("") + program + CALL + flags.join("") + GUARD;
}

export function isOurLine(line: unknown): line is string {
  return typeof line === "string" && OUR_LINE.test(line);
}

/** The shell words that start mm in one of its lines. */
export function programOf(line: string): string {
  return line.slice(0, line.indexOf(CALL)).replace(VARIABLES, "");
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
