// Reads a shell line into the commands that it would run, with what flows into each. It runs nothing.
import {
  type Command,
  forEachChild,
  parse,
  type ParsedScript,
  type Redirection,
  type SyntaxNode,
  type Word,
} from "unbash";
import { MAX_SHELL_COMMANDS, MAX_SHELL_LINE_LENGTH, MAX_SHELL_WORDS } from "../base/limits.ts";

export interface ShellCommand {
  /** Without their quotes. A variable that the line sets is filled in; any other expansion stays as written. */
  words: string[];
  /** The files of its redirections. */
  reads: string[];
  writes: string[];
  /** A here-document or here-string. */
  input?: string;
  /** The commands whose output reaches its standard input, the nearest last. */
  piped: ShellCommand[];
  /** The commands whose output becomes part of its words. */
  substituted: ShellCommand[];
}

export interface ShellLine {
  /** In the order in which they would start, from every branch, loop, function and substitution. */
  commands: ShellCommand[];
  /** False after a syntax error or past the limit: `commands` may then lack some. */
  complete: boolean;
}

interface Value {
  text: string;
  from: ShellCommand[];
}

/** Undefined past the limit. */
export function parseShell(line: string): ParsedScript | undefined {
  return line.length > MAX_SHELL_LINE_LENGTH ? undefined : parse(line);
}

export function readShellLine(line: string): ShellLine {
  const script = parseShell(line);
  if (!script) return { commands: [], complete: false };
  const reader = new Reader();
  try {
    reader.visit(script, []);
  } catch (error) {
    // Nested more deeply than the stack allows.
    if (!(error instanceof RangeError)) throw error;
    reader.complete = false;
  }
  return { commands: reader.commands, complete: reader.complete };
}

class Reader {
  readonly commands: ShellCommand[] = [];
  complete = true;
  private readonly variables = new Map<string, Value>([["IFS", { text: " ", from: [] }]]);
  private steps = 0;

  /** Returns the commands in the node. */
  visit(node: SyntaxNode, piped: ShellCommand[]): ShellCommand[] {
    const first = this.commands.length;
    if (node.type === "Script" && node.errors?.length) this.complete = false;
    if (node.type === "Statement" && !this.mayGoOn()) return [];
    if (node.type === "Command") this.command(node, piped);
    else if (node.type === "Pipeline") {
      let upstream = piped;
      for (const stage of node.commands) if (this.mayGoOn()) upstream = [...upstream, ...this.visit(stage, upstream)];
    } else if (node.type === "Redirected") {
      const inner = this.visit(node.command, piped);
      for (const command of inner) this.redirect(command, node.redirects);
    } else if (node.type === "For" && node.wordlist?.length) {
      for (const word of node.wordlist) {
        this.variables.set(node.name.value, this.valueOf(word));
        this.visit(node.body, piped);
      }
    } else forEachChild(node, (child) => this.visit(child, piped));
    return this.commands.slice(first);
  }

  private mayGoOn(): boolean {
    if (++this.steps > MAX_SHELL_COMMANDS) this.complete = false;
    return this.steps <= MAX_SHELL_COMMANDS;
  }

  private command(node: Command, piped: ShellCommand[]): void {
    const command: ShellCommand = { words: [], reads: [], writes: [], piped, substituted: [] };
    for (const part of [...node.prefix, ...node.name ? [node.name] : [], ...node.args]) {
      if (part.type === "Word") {
        const { text, from } = this.valueOf(part);
        const splits = from.length === 0 && part.parts?.some(isVariable) && !/["']/.test(part.text);
        command.words.push(...splits ? text.split(/\s+/).filter(Boolean) : [text]);
        command.substituted.push(...from);
      } else if (part.type === "Assignment") {
        const values = (part.value.type === "Word" ? [part.value] : part.value.elements).map((w) => this.valueOf(w));
        const text = values.map((value) => value.text).join(" ");
        this.variables.set(part.name, { text, from: values.flatMap((value) => value.from) });
        if (command.words.length > 0) command.words.push(`${part.name}=${text}`);
      }
    }
    if (command.words.splice(MAX_SHELL_WORDS).length > 0) this.complete = false;
    this.redirect(command, node.redirects);
    this.commands.push(command);
  }

  private redirect(command: ShellCommand, redirects: readonly Redirection[]): void {
    for (const redirect of redirects) {
      if (redirect.type === "HereDoc") {
        command.input = redirect.body.text;
        command.substituted.push(...this.visit(redirect.body, []));
      } else if (redirect.target) {
        const { text, from } = this.valueOf(redirect.target);
        command.piped = [...command.piped, ...from];
        if (redirect.type === "HereString") command.input = text;
        else if (/^[\d-]$/.test(text)) continue;
        else (redirect.operator === "<" ? command.reads : command.writes).push(text);
      }
    }
  }

  private valueOf(word: Word): Value {
    return word.parts ? this.joined(word.parts) : { text: word.value, from: [] };
  }

  private joined(parts: NonNullable<Word["parts"]>): Value {
    const values = parts.map((part): Value => {
      if (part.type === "DoubleQuoted" || part.type === "LocaleString") return this.joined(part.parts);
      const known = isVariable(part) ? this.variables.get(part.text.replace(/^\$\{?|\}$/g, "")) : undefined;
      return known ?? { text: "value" in part ? part.value : part.text, from: this.visit(part, []) };
    });
    const text = values.map((value) => value.text).join("");
    // Variables that double one another would otherwise fill the memory.
    if (text.length > MAX_SHELL_LINE_LENGTH) this.complete = false;
    return { text: text.slice(0, MAX_SHELL_LINE_LENGTH), from: [...new Set(values.flatMap((value) => value.from))] };
  }
}

function isVariable({ type }: SyntaxNode): boolean {
  return type === "SimpleExpansion" || type === "ParameterExpansion";
}
