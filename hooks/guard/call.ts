// A tool call, whichever agent makes it. Light enough for a before-hook that has nothing to look into.
import type { JsonObject } from "../../lib/base/json.ts";
import { shellQuote } from "../../lib/os/shell_quote.ts";
import type { Step } from "../check.ts";

export interface Call {
  /** The agent's own name for it. */
  tool: string;
  /** Without it, the name alone decides. */
  kind?: Step["kind"];
  input: JsonObject;
  cwd?: string;
}

/** Tools that take a shell line although their results are not a command's, and shells of agents that mm does not know. */
const SHELLS =
  /^(?:run|execute)$|(?:^|[_.-])(?:sh|bash|shell|terminal|powershell|command|cmd|exec|monitor|stdin|process)(?:[_-]|$)/i;

/** The shell line that a call runs, or types into a running shell. */
export function shellLineOf({ tool, kind, input }: Call): string | undefined {
  if (kind !== "shell" && !SHELLS.test(tool.replace(/([a-z])([A-Z])/g, "$1_$2"))) return undefined;
  const line = input.command ?? input.cmd ?? input.script ?? input.chars ?? input.input;
  if (Array.isArray(line)) return line.map((word) => shellQuote(String(word))).join(" ");
  return typeof line === "string" ? line : undefined;
}

/** The one thing that is held even in a session that has read nothing suspect. */
export function mayDismiss(call: Call): boolean {
  return /dismiss|mm allow/.test(shellLineOf(call)?.replace(/["'\\]/g, "") ?? "");
}
