// The program that a command really starts, behind `sudo`, `env`, `timeout` and the like.
import type { ShellCommand } from "../../../lib/text/shell.ts";

export interface Invocation extends ShellCommand {
  /** In lower case, without its folder, `.exe` or version. Empty for a command that only assigns or redirects. */
  program: string;
  args: string[];
}

/** Each with those of its options that take a value. */
const WRAPPERS = new Map(Object.entries({
  sudo: /^-[ugCDhp]$/,
  doas: /^-u$/,
  env: /^-[uC]$/,
  timeout: /^-[sk]$/,
  nice: /^-n$/,
  xargs: /^-[IndPLsE]$/,
  watch: /^-n$/,
  stdbuf: /^-[ioe]$/,
  exec: /^-a$/,
  time: /^-[fo]$/,
  command: undefined,
  builtin: undefined,
  nohup: undefined,
  setsid: undefined,
  busybox: undefined,
}));
const RUNS_THE_REST = /^(?:(?:uv|poetry|pipenv|pdm) run|(?:bundle|mise) exec)$/;

export function invocationOf(command: ShellCommand): Invocation {
  let { words } = command;
  for (let inner = wrapped(words); inner.length > 0; inner = wrapped(words)) words = inner;
  return { ...command, words, program: programOf(words[0] ?? ""), args: words.slice(1) };
}

function programOf(word: string): string {
  return word.split(/[\\/]/).at(-1)!.toLowerCase().replace(/\.exe$|(?<=^(?:python|pip))[\d.]+$/, "");
}

function wrapped([first = "", ...args]: string[]): string[] {
  const program = programOf(first);
  if (program === "python" && args[0] === "-m") return args.slice(1);
  const hasSubcommand = RUNS_THE_REST.test(`${program} ${args[0]}`);
  const onlyLooksUp = program === "command" && /^-v$/i.test(args[0] ?? "");
  if (!hasSubcommand && (!WRAPPERS.has(program) || onlyLooksUp)) return [];
  let at = hasSubcommand ? 1 : 0;
  // Options, assignments and durations.
  while (/^-|^\w+=|^[\d.]+[smh]?$/.test(args[at] ?? "")) at += WRAPPERS.get(program)?.test(args[at]) ? 2 : 1;
  return args.slice(at);
}

/** The arguments that are neither options nor, where `takesValue` says so, their values. */
export function operands(args: string[], takesValue?: RegExp): string[] {
  const awaitsValue = (option: string = ""): boolean => !option.includes("=") && takesValue?.test(option) === true;
  return args.filter((arg, index) => !arg.startsWith("-") && !awaitsValue(args[index - 1]));
}

/** The values of some options, in any of the spellings `-o x`, `-so x`, `-ox`, `--output x` and `--output=x`. */
export function optionValues(args: string[], letters: string, names: string[]): string[] {
  return args.flatMap((arg, index) => {
    const next = args.slice(index + 1, index + 2);
    const [, name, value] = arg.match(/^--([\w-]+)(?:=(.*))?$/s) ?? [];
    if (name !== undefined) return !names.includes(name) ? [] : value === undefined ? next : [value];
    const short = arg.match(new RegExp(`^-[a-zA-Z]*?[${letters}](.*)$`, "s"));
    return !short ? [] : short[1] === "" ? next : [short[1]];
  });
}
