// What pi's tools return: `{content, details}`, of which its model sees the content blocks.
import { UserError } from "../../base/errors.ts";
import { objectOf } from "../../base/json.ts";
import { exitCodeIn, integerOf, type Kind, stringOf, toolCall } from "../fields.ts";
import type { ToolResult, ToolUse } from "../host.ts";
import { resultText } from "../result_text.ts";

export const KINDS: Record<string, Kind> = { read: "read", bash: "shell", powershell: "shell" };

/** Extensions add tools of any name, so this lists the tools that bring no text in. */
export const WATCHED = /^(?!(write|edit)$)/;

const SHELL_TRAILER = /(?:^|\n\n)Command exited with code (-?\d{1,10})$/;
const PARTIAL_READ_TRAILER =
  /\n\n\[(?:Showing lines \d+-\d+ of \d+(?: \([\d.]+\w?B limit\))?|\d+ more lines in file)\. Use offset=\d+ to continue\.\]$/;

export function stepOf({ name, input, result, failed }: ToolUse): ToolResult {
  const call = toolCall(name, input, KINDS);
  const { content, details } = objectOf(result);
  const text = resultText(content ?? result);
  if (call.kind === "shell") {
    const trailer = failed ? text.match(SHELL_TRAILER) : null;
    // A command that pi had to end has failed, and has no code of its own.
    const exitCode = failed ? exitCodeIn(trailer) ?? 1 : 0;
    return {
      ...call,
      text: text.slice(0, trailer?.index).replace(/^\(no output\)$/, ""),
      exitCode,
      savedOutput: stringOf(objectOf(details).fullOutputPath),
    };
  }
  if (call.kind !== "read") return { ...call, text };
  if (Array.isArray(content) && content.some((block) => objectOf(block).type === "image")) {
    throw new UserError("the file is an image, and the checks read only text");
  }
  return { ...call, text: text.replace(PARTIAL_READ_TRAILER, ""), firstLine: integerOf(objectOf(input).offset) };
}
