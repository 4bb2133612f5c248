// The loop's texts in the protocol's terms. Editors render Markdown, so what a tool or a check says goes in a code block.
import { resolve } from "node:path";
import type * as acp from "@agentclientprotocol/sdk";
import type { HookRun } from "../agent/dispatch/events.ts";
import { subjectOf } from "../agent/events.ts";
import type { FileChange } from "../agent/tools/tool.ts";
import type { JsonObject } from "../base/json.ts";
import { plainLine, plainText } from "../text/plain.ts";

const TITLE_LENGTH = 200;
const EXCERPT_LENGTH = 400;
const MOST_FINDINGS = 5;
const KINDS = new Map<string, acp.ToolKind>([
  ["read_file", "read"],
  ["read_skill", "read"],
  ["write_file", "edit"],
  ["edit_file", "edit"],
  ["list_files", "search"],
  ["search_files", "search"],
  ["bash", "execute"],
  ["fetch_content", "fetch"],
  ["ask_agent", "think"],
]);

/** The fence is longer than any in the text, which therefore cannot close it. */
export function codeBlock(text: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${plainText(text.replaceAll("\r\n", "\n").trimEnd())}\n${fence}`;
}

export function textContent(text: string): acp.ToolCallContent {
  return { type: "content", content: { type: "text", text: codeBlock(text) } };
}

export function diffOf({ path, before, after }: FileChange): acp.ToolCallContent {
  return { type: "diff", path, oldText: before ?? null, newText: after };
}

/** `from` names an asked agent. */
export function described(
  from: string,
  name: string,
  input: JsonObject,
  cwd: string,
): Omit<acp.ToolCall, "toolCallId"> {
  const kind = KINDS.get(name) ?? "other";
  // Editors show the title of a command as a command line.
  const title = plainLine(`${from}${kind === "execute" ? "" : name} ${subjectOf(input)}`, TITLE_LENGTH);
  const isFile = (kind === "read" || kind === "edit") && typeof input.path === "string";
  return { title, kind, rawInput: input, locations: isFile ? [{ path: resolve(cwd, String(input.path)) }] : [] };
}

export function evidenceOf({ verdicts = [] }: HookRun): string[] {
  const findings = verdicts.flatMap((verdict) => verdict.flagged ? verdict.findings ?? [] : []);
  const shown = findings.slice(0, MOST_FINDINGS);
  const lines = shown.map(({ line, excerpt }) => `  line ${line}: ${plainLine(excerpt, EXCERPT_LENGTH)}`);
  if (findings.length > shown.length) lines.push(`  and ${findings.length - shown.length} more`);
  return [...lines, ...dismissal(shown.map(({ id }) => id))];
}

export function holdText({ reason, findingId }: { reason: string; findingId?: string }): string {
  return [reason, ...dismissal(findingId ? [findingId] : [])].join("\n");
}

function dismissal(ids: string[]): string[] {
  return ids.length > 0 ? [`If that text is harmless: mm dismiss ${[...new Set(ids)].join(" ")}`] : [];
}
