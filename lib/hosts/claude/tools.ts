// What Claude Code's tools return.
import { UserError } from "../../base/errors.ts";
import { type JsonObject, objectOf } from "../../base/json.ts";
import { exitCodeIn, integerOf, type Kind, stringOf, toolCall, toolsNamed } from "../fields.ts";
import type { ToolResult, ToolUse } from "../host.ts";
import { resultText } from "../result_text.ts";

export const KINDS: Record<string, Kind> = {
  Read: "read",
  Bash: "shell",
  PowerShell: "shell",
  Monitor: "shell",
  Agent: "ask",
  Task: "ask",
};

export const WATCHED = toolsNamed(
  "Read Grep Glob Bash PowerShell WebFetch WebSearch Agent Task TaskOutput ReadMcpResource.* mcp__.*",
);

/** In auto mode a sub-agent reports by a message, and its result is only a note that begins so. */
const HANDBACK_NOTE = "This agent's report was delivered to you as a message from ";

type Body = Pick<ToolResult, "text" | "firstLine" | "savedOutput" | "textInTarget" | "unread">;

export function stepOf({ name, input, result, failed }: ToolUse): ToolResult | undefined {
  const call = toolCall(name, input, KINDS);
  if (failed) {
    const text = resultText(result);
    // An error is no answer, so there is nothing to hold against the question.
    return { ...call, question: undefined, text, exitCode: exitCodeIn(text.match(/^Exit code (-?\d+)/)) };
  }
  const response = objectOf(result);
  const isLaunch = name === "Monitor" || (call.kind === "shell" && response.backgroundTaskId && !response.stdout) ||
    (call.kind === "ask" && stringOf(response.status)?.endsWith("_launched"));
  if (isLaunch) return undefined;
  const body = bodyOf(call.kind, name, response) ?? { text: resultText(result) };
  const isNote = "handback" in response || isHandbackNote(body.text);
  return { ...call, question: isNote ? undefined : call.question, ...body };
}

export function isHandbackNote(text: string): boolean {
  return text.startsWith(HANDBACK_NOTE);
}

/** The text of a tool whose result has a known shape. */
function bodyOf(kind: Kind, tool: unknown, response: JsonObject): Body | undefined {
  if (kind === "read") return fileBody(response);
  if (kind === "shell" && typeof response.stdout === "string") {
    const text = [response.stdout, stringOf(response.stderr)].filter(Boolean).join("\n");
    return { text, savedOutput: stringOf(response.persistedOutputPath) };
  }
  if (kind === "ask" && response.content !== undefined) return { text: resultText(response.content) };
  if (tool === "WebFetch" && typeof response.result === "string") return { text: response.result };
  return undefined;
}

function fileBody(response: JsonObject): Body | undefined {
  if (response.type === "image") throw new UserError("the file is an image, and the checks read only text");
  if (response.type === "pdf" || response.type === "parts") {
    return { text: "", textInTarget: true, unread: "the text is in a PDF, and not in the result" };
  }
  const { content, startLine } = objectOf(response.file);
  return typeof content === "string" ? { text: content, firstLine: integerOf(startLine) } : undefined;
}
