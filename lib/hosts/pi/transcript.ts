// pi's sessions. Every branch of a session is read, since each one ran.
import { join } from "node:path";
import { type JsonObject, objectOf, objectsIn } from "../../base/json.ts";
import { hostFolder } from "../../os/paths.ts";
import { withoutWarnings } from "../earlier_warnings.ts";
import { stringOf } from "../fields.ts";
import { type Format, type Recorder, timeOf, wordsOf } from "../transcript.ts";
import { stepOf, WATCHED } from "./tools.ts";

const RECORDS = new Set<unknown>([
  "session",
  "session_info",
  "message",
  "model_change",
  "thinking_level_change",
  "compaction",
  "branch_summary",
  "custom",
  "custom_message",
  "label",
]);

export const piTranscript: Format = {
  name: "pi",
  title: "pi",
  recognises: (record): boolean =>
    record.type === "session" ? "cwd" in record : record.type === "message" && "parentId" in record,
  reader: (log) => ({ read: (record) => read(record, log) }),
  isWatched: (tool): boolean => WATCHED.test(tool),
  places(project) {
    const slug = project.replace(/^[/\\]/, "").replace(/[/\\:]/g, "-");
    return [{ folder: join(hostFolder("PI_CODING_AGENT_DIR", ".pi/agent"), "sessions", `--${slug}--`) }];
  },
};

function read(record: JsonObject, log: Recorder): boolean {
  log.time = timeOf(record.timestamp);
  if (record.type === "session") [log.session, log.cwd] = [stringOf(record.id), stringOf(record.cwd)];
  const message = objectOf(record.message);
  if (message.role === "user") log.prompt(wordsOf(message.content));
  if (message.role === "toolResult") toolResult(message, log);
  const calls = objectsIn(message.content).filter(({ type }) => type === "toolCall");
  for (const call of calls) log.call(call.id, call.name, call.arguments);
  return RECORDS.has(record.type);
}

function toolResult({ toolCallId, toolName, content, details, isError }: JsonObject, log: Recorder): void {
  const call = log.answered(toolCallId, toolName);
  const blocks = objectsIn(typeof content === "string" ? [{ type: "text", text: content }] : content)
    .map((block) => typeof block.text === "string" ? { ...block, text: withoutWarnings(block.text) } : block)
    .filter(({ text }) => text !== "");
  const result = { content: blocks, details };
  log.result(call, () => stepOf({ name: call.tool, input: call.input, result, failed: isError === true }));
}
