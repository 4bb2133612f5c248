// Claude Code, and hosts that imitate it.
import { UserError } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import { exitCodeIn, expectAfterTool, integerOf, type Kind, objectOf, stringOf, toolCall } from "../fields.ts";
import { type Host, nestedReply, type ToolResult } from "../host.ts";
import { resultText } from "../result_text.ts";

const KINDS: Record<string, Kind> = { Read: "read", Bash: "shell", PowerShell: "shell", Agent: "ask", Task: "ask" };

type Body = Pick<ToolResult, "text" | "firstLine" | "savedOutput">;

export const claude: Host = {
  name: "claude",
  recognises: (event): boolean => typeof event.hook_event_name === "string",

  resultOf(event): ToolResult | undefined {
    expectAfterTool(event.hook_event_name, ["PostToolUse", "PostToolUseFailure"]);
    const call = toolCall(event.tool_name, event.tool_input, KINDS);
    if (event.hook_event_name === "PostToolUseFailure") {
      const text = resultText(event.error);
      // An error is no answer, so there is nothing to hold against the question.
      return { ...call, question: undefined, text, exitCode: exitCodeIn(text.match(/^Exit code (-?\d+)/)) };
    }
    const response = objectOf(event.tool_response);
    if (call.kind === "ask" && stringOf(response.status)?.endsWith("_launched")) return undefined;
    return { ...call, ...bodyOf(call.kind, call.tool, response) ?? { text: resultText(event.tool_response) } };
  },

  reply: nestedReply,
};

/** The text of a tool whose result has a known shape. */
function bodyOf(kind: Kind, tool: string, response: JsonObject): Body | undefined {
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
  if (["image", "pdf", "parts"].includes(response.type as string)) {
    throw new UserError("the file is an image or a PDF, and the checks read only text");
  }
  const { content, startLine } = objectOf(response.file);
  return typeof content === "string" ? { text: content, firstLine: integerOf(startLine) } : undefined;
}
