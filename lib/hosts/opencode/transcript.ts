// What `opencode export` prints. OpenCode keeps its sessions in a database, so there is no place to look in.
import { isObject, type JsonObject, objectOf, objectsIn } from "../../base/json.ts";
import { withoutWarnings } from "../earlier_warnings.ts";
import { stringOf } from "../fields.ts";
import { withoutGutter } from "../gutter.ts";
import type { ToolResult } from "../host.ts";
import { type Call, type Format, type Recorder, timeOf, wordsOf } from "../transcript.ts";
import { stepOf, WATCHED } from "./tools.ts";

const OLD_ANSWER = /^task_id: \w+ \(for resuming [\w ]+\)\n\n<task_result>\n([^]*)\n<\/task_result>$/;
const OLD_FILE = /^<file>\n(\d+\| [^]*?)\n(?:\n\(|<\/file>)/;
const OLD_GUTTER = /^(\d+)\| /;

export const opencodeTranscript: Format = {
  name: "opencode",
  title: "OpenCode",
  recognises: ({ info, parts }): boolean => isObject(info) && (Array.isArray(parts) || "projectID" in info),
  reader: (log) => ({ read: (record) => read(record, log) }),
  isWatched: (tool): boolean => WATCHED.test(tool),
};

function read(record: JsonObject, log: Recorder): boolean {
  const info = objectOf(record.info);
  if (!("parts" in record)) {
    log.session ??= stringOf(info.id);
    log.cwd ??= stringOf(info.directory);
    log.bySubagent ??= "parentID" in info;
    return "info" in record;
  }
  log.session ??= stringOf(info.sessionID);
  log.time = timeOf(objectOf(info.time).created);
  const parts = objectsIn(record.parts);
  if (info.role === "user") log.prompt(wordsOf(parts.filter(({ type, synthetic }) => type === "text" && !synthetic)));

  const tools = parts.filter(({ type }) => type === "tool");
  const calls = tools.map(({ callID, tool, state }) => log.call(callID, tool, objectOf(state).input));
  for (const [index, call] of calls.entries()) {
    const { status, output, metadata } = objectOf(tools[index].state);
    // A tool that throws reaches no hook.
    log.result(call, () => status === "completed" ? stepOfOutput(call, wordsOf(output), metadata) : undefined);
  }
  return true;
}

function stepOfOutput({ tool, input }: Call, output: string, metadata: unknown): ToolResult | undefined {
  const step = stepOf({ name: tool, input, result: { output: withoutWarnings(output), metadata } });
  if (step?.kind === "ask") return { ...step, text: step.text.match(OLD_ANSWER)?.[1] ?? step.text };
  const file = step?.kind === "read" && step.firstLine === undefined ? step.text.match(OLD_FILE) : null;
  return step && file ? { ...step, ...withoutGutter(file[1], OLD_GUTTER) } : step;
}
