// The command line, checked against the table in commands.ts. The only importer of parseArgs.
import { parseArgs } from "node:util";
import { UserError } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import { CHECKS, type CommandName, type Flag, flagsOf, SUBCOMMANDS } from "./commands.ts";

export interface Range {
  min: number;
  max: number;
  integer?: boolean;
}

/** A parsed command line. Flags go by their long names, without dashes. */
export interface Args {
  command: CommandName;
  /** The words that are no flags, without the subcommand's name, up to `--`. */
  operands: string[];
  /** The words after `--`, if that was given. */
  rest?: string[];
  has(flag: string): boolean;
  /** The last value that was given. */
  value(flag: string): string | undefined;
  values(flag: string): string[];
  number(flag: string, range: Range): number | undefined;
}

/** An error that ends by pointing at the command's help. */
export function usageError(command: CommandName, message: string): UserError {
  return new UserError(`${message}\nSee: mm ${command === "agent" ? "" : `${command} `}--help`);
}

export function parseCommandLine(argv: string[]): Args {
  const [command, words] = splitCommand(argv);
  const { spelled, operands, rest } = respell(command, words);
  const options = Object.entries(flagsOf(command))
    .map(([name, flag]) => [name, { type: flag.value ? "string" : "boolean", multiple: true }] as const);
  const given = parseArgs({ args: spelled, options: Object.fromEntries(options) }).values;
  const values = (flag: string): string[] => (given[flag] ?? []).map(String);
  const value = (flag: string): string | undefined => values(flag).at(-1);
  return {
    command,
    operands,
    rest,
    has: (flag) => value(flag) !== undefined,
    value,
    values,
    number: (flag, range) => numberIn(range, flag, value(flag)),
  };
}

function splitCommand(argv: string[]): [CommandName, string[]] {
  if (argv[0] === "help") return splitCommand([...argv.slice(1, 2), "--help"]);
  const command = SUBCOMMANDS.find((name) => name === argv[0]);
  return command ? [command, argv.slice(1)] : ["agent", argv];
}

function faultOfCommand(word: string): string {
  if (SUBCOMMANDS.some((name) => name === word)) return `the command comes before its flags: mm ${word} ...`;
  const hint = CHECKS.includes(word) ? ` Did you mean mm check ${word}?` : didYouMean(word, SUBCOMMANDS);
  return `there is no command "${word}".${hint || " To give the agent a prompt, use -p."}`;
}

/** parseArgs knows neither `-config` nor a value that begins with a dash, so each flag becomes `--name=value` first. */
function respell(command: CommandName, words: string[]): { spelled: string[]; operands: string[]; rest?: string[] } {
  const flags = Object.entries(flagsOf(command));
  const spelled: string[] = [];
  const operands: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index];
    const parts = /^--?([^-=\s][^=\s]*)(?:=(.*))?$/s.exec(word);
    // At once, since the flags after a mistyped command would be blamed otherwise.
    const stray = word === "--" ? words[index + 1] : parts ? undefined : word;
    if (command === "agent" && stray !== undefined) throw usageError(command, faultOfCommand(stray));
    if (word === "--") return { spelled, operands, rest: words.slice(index + 1) };
    if (!parts) {
      operands.push(word);
      continue;
    }
    const [name, flag] = findFlag(command, flags, parts[1]);
    const value: string | undefined = flag.value ? parts[2] ?? words[++index] : parts[2];
    const fault = faultOfValue(flag, value);
    if (fault) throw usageError(command, `--${name} ${fault}`);
    spelled.push(flag.value ? `--${name}=${value}` : `--${name}`);
  }
  return { spelled, operands };
}

function findFlag(command: CommandName, flags: [string, Flag][], typed: string): [string, Flag] {
  const found = flags.find(([name, flag]) => name === typed || flag.short === typed);
  if (found) return found;
  const names = flags.map(([name]) => `--${name}`);
  if (typed.length > 1) throw usageError(command, `there is no flag --${typed}.${didYouMean(typed, names)}`);
  const meant = names.filter((name) => name[2] === typed.toLowerCase()).join(" or ");
  throw usageError(command, `there is no flag -${typed}.${meant && ` Did you mean ${meant}?`}`);
}

function faultOfValue(flag: Flag, value: string | undefined): string | undefined {
  if (!flag.value) return value === undefined ? undefined : "takes no value.";
  if (value === undefined) return `needs a value (${flag.value}).`;
  if (flag.choices && !flag.choices.includes(value)) return `takes one of ${flag.choices.join(", ")}, not "${value}".`;
}

function numberIn({ min, max, integer }: Range, flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const number = text.trim() === "" ? NaN : Number(text);
  if (number >= min && number <= max && (!integer || Number.isInteger(number))) return number;
  throw new UserError(`--${flag} takes a ${integer ? "whole " : ""}number from ${min} to ${max}, not "${text}"`);
}
