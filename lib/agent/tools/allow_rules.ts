// Whether the `allow` list of an agent file covers a call.
import { relative, sep } from "node:path";
import { controlsWhatRuns, holdsCredentials } from "../../../hooks/sensitive_paths.ts";
import type { AllowRule } from "../../config/tool_config.ts";
import { globMatcher } from "./glob.ts";
import { isInside, resolvePath } from "./paths.ts";
import { simpleCommands } from "./simple_commands.ts";
import type { ApprovalTarget, Tool } from "./tool.ts";
import { wildcardMatches } from "./wildcard.ts";

export function isNamed({ name, aliases = [] }: Pick<Tool, "name" | "aliases">, pattern: string): boolean {
  return [name, ...aliases].some((known) => wildcardMatches(pattern, known));
}

export function allows(
  rules: AllowRule[],
  tool: Pick<Tool, "name" | "aliases">,
  target: ApprovalTarget,
  cwd: string,
): boolean {
  const patterns = rules.filter((rule) => isNamed(tool, rule.tool)).map((rule) => rule.pattern);
  switch (target.kind) {
    case "call":
      return patterns.some((pattern) => (pattern ?? "*") === "*");
    case "command":
      return commandAllowed(patterns.map((pattern) => pattern ?? "*"), target.value.trim());
    case "path":
      return patterns.some((pattern) => pathAllowed(pattern ?? "**", target.value, cwd));
    case "sensitive path":
      return patterns.some((pattern) => pattern !== undefined && namesSensitivePath(pattern, target.value, cwd));
    case "host":
      return patterns.some((pattern) => hostAllowed(pattern ?? "*", target.value));
    case "private host":
      return patterns.some((pattern) => pattern !== undefined && hostAllowed(pattern, target.value));
  }
}

/** A pattern without a port covers every port. */
function hostAllowed(pattern: string, host: string): boolean {
  return [host, host.replace(/:\d+$/, "")].some((name) => wildcardMatches(pattern.toLowerCase(), name));
}

function commandAllowed(patterns: string[], line: string): boolean {
  if (patterns.includes("*") || patterns.includes(line)) return true;
  // `git status *` covers `git status` too.
  const covered = (command: string): boolean =>
    patterns.filter((pattern) => !namesCredentials(command) || namesCredentials(pattern))
      .some((pattern) => wildcardMatches(pattern, command) || pattern === `${command} *`);
  return simpleCommands(line)?.every(covered) ?? false;
}

/** It sees a name as it is written, so it stops a slip and not a model that means to get round it. */
function namesCredentials(command: string): boolean {
  return command.replace(/["'*]/g, "").split(/[\s=:@]+/).some((word) => /[./]/.test(word) && holdsCredentials(word));
}

function pathAllowed(pattern: string, path: string, cwd: string): boolean {
  // A folder may be named `[id]`.
  if (isInside(resolvePath(cwd, pattern), path)) return true;
  const special = pattern.search(/[*?[{]/);
  if (special < 0) return false;
  const globStart = pattern.lastIndexOf("/", special) + 1;
  const base = resolvePath(cwd, pattern.slice(0, globStart));
  return isInside(base, path) && globMatcher(pattern.slice(globStart))(relative(base, path).replaceAll(sep, "/"));
}

/** `.env`, `*.pem` and `.claude/**` say that such files are meant. `**` and `src` merely cover them. */
function namesSensitivePath(pattern: string, path: string, cwd: string): boolean {
  if (resolvePath(cwd, pattern) === path) return true;
  const examples = ["", "x"].map((filler) => pattern.replaceAll("*", filler));
  return examples.some((name) => holdsCredentials(name) || controlsWhatRuns(name)) && pathAllowed(pattern, path, cwd);
}
