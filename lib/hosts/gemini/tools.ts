// What Gemini CLI's tools return. `llmContent` is what its model sees: the tool's text inside wrappers of Gemini's own.
import { isObject, type JsonObject, objectOf } from "../../base/json.ts";
import { exitCodeIn, type Kind, stringOf, toolCall, toolsNamed, unpacked } from "../fields.ts";
import type { ToolResult, ToolUse } from "../host.ts";
import { resultText } from "../result_text.ts";

export const KINDS: Record<string, Kind> = { read_file: "read", run_shell_command: "shell", invoke_agent: "ask" };

export const WATCHED = toolsNamed(
  "read_file read_many_files grep_search glob list_directory run_shell_command read_background_output " +
    "web_fetch google_web_search invoke_agent read_mcp_resource mcp_.*",
);

const UNTRUSTED_TAGS = /^<untrusted_context(?: source="[\w-]{0,64}")?>\n|\n<\/untrusted_context>$/gm;
const SHELL_TRAILER =
  /(?:\nExit Code: (-?\d+))?(?:\nSignal: \w+)?(?:\nBackground PIDs: [\d, ]+)?(?:\nProcess Group PGID: \d+)?$/;
const SHELL_TRAILER_LENGTH = 1000;
const ANSWER_HEADER = /^Subagent '[\w.-]+' finished\.\nTermination Reason: (\w+)\nResult:\n/;
// This header instructs the model, so it must not pass for the file's text. It is matched word for word, since a file
// could otherwise imitate it to hide a line.
const PARTIAL_READ_HEADER = new RegExp(
  "^\nIMPORTANT: The file content has been truncated\\.\nStatus: Showing lines (\\d+)-\\d+ of \\d+ total lines\\.\n" +
    "Action: To read more of the file, you can use the 'start_line' and 'end_line' parameters in a subsequent " +
    "'read_file' call\\. For example, to read the next section of the file, use start_line: \\d+\\.\n\n" +
    "--- FILE CONTENT \\(truncated\\) ---\n",
);

export function stepOf({ name, input, result }: ToolUse): ToolResult {
  const call = toolCall(name, input, KINDS);
  const response = objectOf(result);
  const text = resultText(response.llmContent ?? result).replace(UNTRUSTED_TAGS, "");
  if (call.kind === "shell") return { ...call, ...shellOutput(text, response) };
  if (call.kind === "read") return { ...call, ...fileText(text) };
  if (call.kind !== "ask") return { ...call, text };
  const header = text.match(ANSWER_HEADER);
  const answered = !response.error && (header?.[1] ?? "GOAL") === "GOAL";
  return { ...call, question: answered ? call.question : undefined, text: answerIn(text.slice(header?.[0].length)) };
}

function shellOutput(content: string, response: JsonObject): Pick<ToolResult, "text" | "exitCode"> {
  const text = content.replace(/^Output: (\(empty\)(?=\n|$))?/, "");
  // A script may itself end by printing "Exit Code: 1". What was displayed shows where its output really ends.
  const displayed = stringOf(response.returnDisplay) ?? "";
  const isOutput = text.startsWith(displayed) && text !== displayed;
  const from = Math.max(isOutput ? displayed.length : 0, text.length - SHELL_TRAILER_LENGTH);
  const trailer = text.slice(from).match(SHELL_TRAILER)!;
  return { text: text.slice(0, from + trailer.index!), exitCode: exitCodeIn(trailer) };
}

function fileText(content: string): Pick<ToolResult, "text" | "firstLine"> {
  const header = content.match(PARTIAL_READ_HEADER);
  return header ? { text: content.slice(header[0].length), firstLine: Number(header[1]) } : { text: content };
}

/** A sub-agent returns JSON, most often `{"response": …}`. */
function answerIn(result: string): string {
  const value = unpacked(result);
  return resultText(isObject(value) && Object.keys(value).length === 1 ? value.response ?? value : value);
}
