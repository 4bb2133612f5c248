// What Copilot CLI's tools return: one string. It uses Claude Code's tool names for a hook that was written that way.
import { objectOf } from "../../base/json.ts";
import { exitCodeIn, type Kind, toolCall, toolsNamed, unpacked } from "../fields.ts";
import type { ToolResult, ToolUse } from "../host.ts";
import { resultText } from "../result_text.ts";

export const KINDS: Record<string, Kind> = {
  view: "read",
  Read: "read",
  bash: "shell",
  powershell: "shell",
  Bash: "shell",
  task: "ask",
  Task: "ask",
  Agent: "ask",
};

/** An MCP tool is called <server>-<tool>. */
export const WATCHED = toolsNamed("view grep rg glob bash read_bash web_fetch web_search task read_agent .+-.+");

const SHELL_TRAILER = /\n?<shellId: [\w-]{1,64} completed with exit code (-?\d{1,10})>\s{0,2}$/;

// What stands in for a long output. It is plain text that a tool could imitate, so only a file that is named like
// Copilot's own is opened.
const CUT_NOTICE = new RegExp(
  "^Output too large to read at once \\([\\d.]+ \\w?B\\)\\. " +
    "Saved to: (.{1,1000}[\\\\/](?:\\d+-)?copilot-tool-output-[\\w-]+\\.txt)\n" +
    "(?:Consider using tools like grep \\(for searching\\), head/tail \\(for viewing start/end\\), view with view_range " +
    "\\(for specific sections\\), or jq \\(for JSON\\) to examine portions of the output\\.\n\n" +
    "Preview \\(first \\d+ chars\\):\n)?",
);

export function stepOf({ name, input, result, failed }: ToolUse): ToolResult | undefined {
  const call = toolCall(name, input, KINDS);
  if (failed) return { ...call, question: undefined, text: resultText(result) };
  if (call.kind === "ask" && objectOf(unpacked(input)).mode === "background") return undefined;
  const shown = resultText(result);
  // Copilot's advice to its model is no injection. The path stays, since an imitation could put any words there.
  const text = shown.replace(CUT_NOTICE, "$1 ");
  if (call.kind === "read") return { ...call, ...withoutGutter(text) };
  if (call.kind !== "shell") return { ...call, text };
  const trailer = text.match(SHELL_TRAILER);
  const savedOutput = shown.match(CUT_NOTICE)?.[1];
  return { ...call, text: text.slice(0, trailer?.index), exitCode: exitCodeIn(trailer), savedOutput };
}

/** Some versions put `12. ` before each line of a file. */
function withoutGutter(text: string): Pick<ToolResult, "text" | "firstLine"> {
  const firstLine = Number(text.match(/^(\d{1,9})\./)?.[1]);
  if (!firstLine) return { text };
  const lines = text.trimEnd().split("\n");
  if (!lines.every((line, index) => line.startsWith(`${firstLine + index}.`))) return { text };
  return { text: lines.map((line) => line.replace(/^\d+\. ?/, "")).join("\n"), firstLine };
}
