// Whether the `allow` list of an agent file covers a call.
import { relative, sep } from "node:path";
import type { AllowRule } from "../../config/tool_config.ts";
import { isInside, resolvePath } from "./paths.ts";
import { simpleCommands } from "./simple_commands.ts";
import type { ApprovalTarget, Tool } from "./tool.ts";
import { globMatches, wildcardMatches } from "./wildcard.ts";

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
    case "host":
      // Only a rule that names hosts opens private addresses. One without a port covers every port.
      return patterns.some((pattern) =>
        pattern !== undefined &&
        [target.value, target.value.replace(/:\d+$/, "")].some((host) => wildcardMatches(pattern.toLowerCase(), host))
      );
  }
}

function commandAllowed(patterns: string[], line: string): boolean {
  if (patterns.includes("*") || patterns.includes(line)) return true;
  // `git status *` covers `git status` too.
  const covered = (command: string): boolean =>
    patterns.some((pattern) => wildcardMatches(pattern, command) || pattern === `${command} *`);
  return simpleCommands(line)?.every(covered) ?? false;
}

function pathAllowed(pattern: string, path: string, cwd: string): boolean {
  const star = pattern.indexOf("*");
  if (star < 0) return isInside(resolvePath(cwd, pattern), path);
  const globStart = pattern.lastIndexOf("/", star) + 1;
  const base = resolvePath(cwd, pattern.slice(0, globStart));
  return isInside(base, path) && globMatches(pattern.slice(globStart), relative(base, path).replaceAll(sep, "/"));
}
