// What OpenCode's tools return: `{output, metadata}`, or for an MCP tool that server's own result.
import { UserError } from "../../base/errors.ts";
import { objectOf } from "../../base/json.ts";
import { integerOf, type Kind, stringOf, toolCall } from "../fields.ts";
import type { ToolResult, ToolUse } from "../host.ts";
import { resultText } from "../result_text.ts";

export const KINDS: Record<string, Kind> = { read: "read", bash: "shell", task: "ask" };

/** An MCP tool can have any name, so this lists the tools that bring no text in. */
export const WATCHED =
  /^(?!(write|edit|multiedit|patch|apply_patch|todowrite|todoread|skill|question|invalid|plan_enter|plan_exit)$)/;

/** The numbered lines of a file. No line of the file can end them, since each has its number in front. */
const FILE = /^<path>.*<\/path>\n<type>file<\/type>\n<content>\n?((\d+): [^]*?)\n\n\(/;
const TASK = /^<task id="\w+" state="(\w+)">\n(?:<summary>.*<\/summary>\n)?<task_\w+>\n([^]*)\n<\/task_\w+>\n<\/task>$/;
const SHELL_NOTICE = /^\(no output\)$|^\.\.\.output truncated\.\.\.\n\nFull output saved to: /;

export function stepOf({ name, input, result, failed }: ToolUse): ToolResult | undefined {
  const call = toolCall(name, input, KINDS);
  const { output, metadata, attachments } = objectOf(result);
  const text = stringOf(output) ?? resultText(result);
  if (failed) return { ...call, question: undefined, text };
  if (call.kind === "shell") {
    const { exit, outputPath } = objectOf(metadata);
    return {
      ...call,
      text: text.replace(SHELL_NOTICE, ""),
      exitCode: integerOf(exit),
      savedOutput: stringOf(outputPath),
    };
  }
  if (call.kind === "ask") {
    const [, state = "completed", answer = text] = text.match(TASK) ?? [];
    if (state === "running") return undefined;
    return { ...call, question: state === "completed" ? call.question : undefined, text: answer };
  }
  // The output then only says that the file was read.
  if (Array.isArray(attachments) && attachments.length > 0 && ["read", "webfetch"].includes(call.tool)) {
    throw new UserError("the file is an image or a PDF, and the checks read only text");
  }
  const file = call.kind === "read" ? text.match(FILE) : null;
  return file
    ? { ...call, text: file[1].replace(/(?<=^|\n)\d+: /g, ""), firstLine: Number(file[2]) }
    : { ...call, text };
}
