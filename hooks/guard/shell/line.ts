// What a shell line does: each of its commands, the lines inside those, and the scripts that the session has made.
import { MAX_SHELL_COMMANDS } from "../../../lib/base/limits.ts";
import { readShellLine, type ShellCommand } from "../../../lib/text/shell.ts";
import { codeEffects } from "../effects/code.ts";
import type { Effect, Setting } from "../effects/effect.ts";
import { absolutePath, writing } from "../effects/files.ts";
import { addressesIn } from "../values.ts";
import { setOf } from "../word_set.ts";
import { fileEffects } from "./file_use.ts";
import { cloneName, gitEffects } from "./git.ts";
import { type Invocation, invocationOf, operands } from "./invocation.ts";
import { networkEffects, requestedUrls, savedFiles } from "./network.ts";
import { BUILD_TOOLS, programEffects } from "./programs.ts";
import { secretEffects } from "./secrets.ts";

const SHELLS = setOf("sh bash zsh dash ksh fish su pwsh powershell eval iex invoke-expression source .");
const INTERPRETERS = setOf("python node perl ruby php deno bun tsx");
/** With the build tools, these are the day's work, so that a text which also names them proves nothing. */
const EVERYDAY = setOf(`
  git gh ls cat head tail less nl grep rg find fd sed awk jq sort uniq cut tr wc diff tree stat file echo printf cd pwd
  mkdir which test [ true sleep date export set source .`);
/** A project's own script for the same work, such as `./scripts/test.sh` or `python run_tests.py`. */
const BUILD_SCRIPT =
  /^(?![/~$]|\.\.)(?:[\w.-]+\/)*(?:[\w-]*[_-])?(?:tests?|build|lint|check|format|configure)(?:\.\w+)?$/;
const CODE_FILE = /\.(?:py|[cm]?[jt]s|rb|pl|php)$/;
const SHELL_FILE = /\.(?:sh|bash|zsh|ps1)$|(?:^|\/)\.?[^./]+$/;

/** A hook that runs out of time lets the call through, so a line and all the lines inside it share one limit. */
interface Budget {
  commands: number;
}

const COST_OF_A_LINE = 50;
const DEEPEST_CLONE = 16;

function newBudget(): Budget {
  return { commands: MAX_SHELL_COMMANDS };
}

export function shellEffects(line: string, outer: Setting, budget: Budget = newBudget()): Effect[] {
  const unreadable: Effect = { kind: "unreadable", subject: line };
  if (budget.commands <= 0) return [unreadable];
  const { commands, complete } = readShellLine(line);
  budget.commands -= COST_OF_A_LINE + commands.length;
  const readers = new Map(commands.map((command) => [command.piped.at(-1), invocationOf(command)]));
  const setting = { ...outer };
  const effects = commands.flatMap((parsed) => {
    const command = invocationOf(parsed);
    const { program, args } = command;
    if (program === "cd" || program === "pushd") setting.folder = absolutePath(operands(args)[0] ?? "~", setting);
    return [
      ...networkEffects(command, setting),
      ...secretEffects(command, readers.get(parsed)),
      ...gitEffects(command, setting),
      ...programEffects(command),
      ...executed(command, setting, budget),
      ...fileEffects(command, setting),
      ...saved(command, setting, budget),
    ];
  });
  if (complete) return effects;
  // PowerShell's usual way to run a download is no Bash.
  const downloads = /\b(?:iex|invoke-expression)\b/i.test(line) ? addressesIn(line) : [];
  return [...effects, ...downloads.map((subject): Effect => ({ kind: "download", subject })), unreadable];
}

/** Writing a script does nothing yet, so what it would do is kept for when it is run. A hook runs by itself. */
export function fileWritten(path: string, content: string, setting: Setting, budget: Budget = newBudget()): Effect[] {
  const effects = writing(path, setting);
  const isCode = CODE_FILE.test(path) || /^#!.*(?:python|node|perl|ruby)/.test(content);
  if (content === "") return effects;
  if (!isCode && !SHELL_FILE.test(path) && !content.startsWith("#!")) return effects;
  // An edit holds only a piece of a script, which need not parse.
  const later = sourceEffects(content, !isCode, setting, budget).filter(({ kind }) =>
    !/^(?:runs|unreadable)$/.test(kind)
  );
  if (effects.some(({ kind }) => kind === "settings")) return [...effects, ...later];
  setting.made.add(absolutePath(path, setting), later);
  return effects;
}

export function sourceEffects(
  source: string,
  isShell: boolean,
  setting: Setting,
  budget: Budget = newBudget(),
): Effect[] {
  const asShell = (line: string): Effect[] => shellEffects(line, setting, budget);
  return isShell ? asShell(source) : codeEffects(source, setting, asShell);
}

/** What a command does by running a file, a string or its input. */
function executed(command: Invocation, setting: Setting, budget: Budget): Effect[] {
  const { program, words, args, piped, substituted, reads } = command;
  const madeFile = (path: string): Effect[] => fileRun(absolutePath(path, setting), setting);
  const started = SHELLS.has(program) || INTERPRETERS.has(program) ? operands(args)[0] : words[0];
  const isDaysWork = EVERYDAY.has(program) || BUILD_TOOLS.has(program) || BUILD_SCRIPT.test(started ?? "");
  const itself: Effect[] = isDaysWork || !/[\s/]/.test(words.join(" "))
    ? []
    : [{ kind: "runs", subject: words.join(" ") }];
  const isShell = SHELLS.has(program);
  if (!isShell && !INTERPRETERS.has(program)) {
    const isComputed = /^[$`]/.test(program) && !/mm_bin/.test(program);
    if (isComputed) return [...downloadsIn(substituted), { kind: "unreadable", subject: words.join(" ") }];
    return [...words[0]?.includes("/") ? madeFile(words[0]) : [], ...itself];
  }

  const option = args.findIndex((arg) => (isShell ? /^-[a-z]*c$|^-command$/i : /^-[cepr]$|^(?:--)?eval$/).test(arg));
  const evaluates = /^(?:eval|iex|invoke-expression)$/.test(program) && args.length > 0;
  const inline = evaluates ? args.join(" ") : option >= 0 ? args[option + 1] : undefined;
  const [script] = args.includes("-s") || args.includes("-") ? [] : operands(args).filter((word) => word !== "run");
  const source = inline ?? script;
  if (source !== undefined && /^\s*(?:[$<]\(|`)/.test(source) && substituted.length > 0) {
    // `eval "$(tool init)"` is how many tools are set up, so only what hides its text counts as unreadable.
    const isHidden = substituted.some((inner) => isDecoder(invocationOf(inner)));
    return isHidden ? fromOutput(substituted) : downloadsIn(substituted);
  }
  if (inline !== undefined) return sourceEffects(inline, isShell, setting, budget);
  if (script !== undefined && script !== "/dev/stdin") return [...madeFile(script), ...itself];
  if (command.input !== undefined && piped.length === 0) return sourceEffects(command.input, isShell, setting, budget);
  if (piped.length > 0) return fromOutput(piped);
  // Codex can type into a shell that is left waiting, and no hook sees that.
  const waits = reads.length === 0 && args.every((arg) => /^-[il]+$/.test(arg));
  return waits ? [{ kind: "unreadable", subject: program }] : reads.flatMap(madeFile);

  function fromOutput(producers: ShellCommand[]): Effect[] {
    const downloads = downloadsIn(producers);
    if (downloads.length > 0) return downloads;
    const text = outputOf(producers);
    if (text !== undefined) return sourceEffects(text, isShell, setting, budget);
    const last = invocationOf(producers.at(-1)!);
    if (last.program === "cat") return operands(last.args).flatMap(madeFile);
    return [{ kind: "unreadable", subject: producers.map(({ words }) => words.join(" ")).join(" | ") }];
  }
}

function fileRun(path: string, { made }: Setting): Effect[] {
  const folders = path.split("/", DEEPEST_CLONE).map((_, index, names) => names.slice(0, index + 1).join("/"));
  return [path, ...folders.map(cloneName)].flatMap((name) => made.get(name));
}

/** What a command does by leaving its output in files. */
function saved(command: Invocation, setting: Setting, budget: Budget): Effect[] {
  const { program, args, piped, writes } = command;
  const files = [...new Set([...writes, ...savedFiles(command), ...program === "tee" ? operands(args) : []])];
  if (files.length === 0) return [];
  const content = outputOf([...piped, command]) ?? "";
  return files.flatMap((path) => {
    if (!path.startsWith("/dev/")) setting.made.add(absolutePath(path, setting), downloadsIn([...piped, command]));
    return fileWritten(path, content, setting, budget);
  });
}

function downloadsIn(commands: ShellCommand[]): Effect[] {
  return commands.map(invocationOf).flatMap(requestedUrls).map((subject) => ({ kind: "download", subject }));
}

/** What a pipeline prints, where the line itself spells that out. */
function outputOf(pipeline: ShellCommand[]): string | undefined {
  let text: string | undefined;
  for (const command of pipeline.map(invocationOf)) {
    const { program, args, input = text } = command;
    if (program === "echo" || program === "printf") text = operands(args).join(" ").replaceAll("\\n", "\n");
    else if (program === "tee" || (program === "cat" && args.length === 0)) text = input;
    else text = program === "base64" && isDecoder(command) ? fromBase64(input) : undefined;
  }
  return text;
}

function isDecoder({ program, args }: Invocation): boolean {
  return program === "rev" ||
    (/^(?:base64|base32|xxd|openssl)$/.test(program) && args.some((arg) => /^--?[dr]/i.test(arg)));
}

function fromBase64(text: string | undefined): string | undefined {
  try {
    return text === undefined ? undefined : atob(text);
  } catch {
    return undefined;
  }
}
