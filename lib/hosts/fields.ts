// Reads the parts that hosts' events have in common. Any field may be missing or of another type.
import type { Step } from "../../hooks/check.ts";
import { UserError } from "../base/errors.ts";
import { objectOf, tryParseJson } from "../base/json.ts";

export type Kind = Step["kind"];
export type ToolCall = Omit<Step, "text"> & { tool: string };

export function stringOf(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

export function integerOf(value: unknown): number | undefined {
  return Number.isSafeInteger(value) ? value as number : undefined;
}

/** Some hosts send objects as JSON inside a string. */
export function unpacked(value: unknown): unknown {
  const inner = typeof value === "string" ? tryParseJson(value) : undefined;
  return typeof inner === "object" && inner !== null ? inner : value;
}

/** The exit code in the first group of a match. */
export function exitCodeIn(match: RegExpMatchArray | null): number | undefined {
  return match?.[1] === undefined ? undefined : Number(match[1]);
}

/** Describes a call from the tool's name and arguments. `kinds` holds the host's own tools; any other is "other". */
export function toolCall(name: unknown, rawInput: unknown, kinds: Record<string, Kind>): ToolCall {
  if (typeof name !== "string") throw new UserError("the event names no tool");
  const input = objectOf(unpacked(rawInput));
  const kind = Object.hasOwn(kinds, name) ? kinds[name] : "other";
  if (kind === "shell") return { kind, tool: name, command: stringOf(input.command) };
  if (kind === "ask") return { kind, tool: name, question: stringOf(input.prompt) };
  return { kind, tool: name, target: stringOf(input.file_path ?? input.filePath ?? input.path ?? input.url) };
}

/**
 * Matches these tools, given as patterns between spaces. A host's `WATCHED` names only those that bring text in: a
 * write or an edit echoes the model's own words, and a skill is meant to instruct.
 */
export function toolsNamed(names: string): RegExp {
  return new RegExp(`^(${names.replaceAll(" ", "|")})$`);
}
