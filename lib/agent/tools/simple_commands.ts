// Splits a shell line for allow rules. It accepts a small, inert part of the language and gives up on all the rest.
import type { Command, SyntaxNode } from "unbash";
import { parseShell } from "../../text/shell.ts";

/** Outside quotes, only characters that mean the same to every shell. */
const PLAIN = /^[\p{L}\p{N}_@%+=:,./*?^~-]*$/u;
const HARMLESS_REDIRECTION = /^(?:2>&1|2?> ?\/dev\/null)$/;

/**
 * The commands that `&&`, `||`, `;`, `|` and line breaks join. Undefined if the line has anything else that a shell acts on:
 * a substitution, a variable, a redirection to a file, a background job, a subshell, an escape or a comment.
 */
export function simpleCommands(line: string): string[] | undefined {
  const script = parseShell(line);
  if (!script || script.errors?.length || script.commands.length === 0) return undefined;
  const nodes = script.commands.flatMap(joinedIn);
  if (!nodes.every((node): node is Command => node.type === "Command")) return undefined;
  // What lies between the commands is what the tree leaves out: comments, `&`, `!` and `time`.
  const gaps = [{ end: 0 }, ...nodes].map(({ end }, index) => line.slice(end, nodes[index]?.pos));
  if (!gaps.every((gap) => /^(?:&&|[ ;|\n])*$/.test(gap))) return undefined;

  const textOf = ({ pos, end }: SyntaxNode): string => line.slice(pos, end);
  const commands = nodes.map(({ prefix, name, suffix }) =>
    [...prefix, ...name ? [name] : [], ...suffix].filter((part) => !HARMLESS_REDIRECTION.test(textOf(part)))
  );
  return commands.flat().every(isInert) ? commands.map((words) => words.map(textOf).join(" ")) : undefined;
}

function joinedIn(node: SyntaxNode): SyntaxNode[] {
  if (node.type === "Statement") return joinedIn(node.command);
  return node.type === "AndOr" || node.type === "Pipeline" ? node.commands.flatMap(joinedIn) : [node];
}

function isInert(node: SyntaxNode): boolean {
  if (node.type === "Assignment") return !node.index && isInert(node.value);
  if (node.type === "Word") return node.parts?.every(isInert) ?? PLAIN.test(node.text);
  if (node.type === "DoubleQuoted") return !/[$`\\]/.test(node.text);
  return node.type === "SingleQuoted" || ((node.type === "Literal" || node.type === "Glob") && PLAIN.test(node.text));
}
