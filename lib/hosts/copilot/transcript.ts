// Copilot CLI's event log. It holds its sub-agents' events too.
import { join } from "node:path";
import { isObject, type JsonObject, objectOf } from "../../base/json.ts";
import { hostFolder } from "../../os/paths.ts";
import { withoutWarnings } from "../earlier_warnings.ts";
import { integerOf, stringOf } from "../fields.ts";
import { type Format, type Recorder, timeOf, wordsOf } from "../transcript.ts";
import { stepOf, WATCHED } from "./tools.ts";

const EVENT = /^(?:(?:session|user|assistant|system|tool|hook|subagent|skill|permission)\.|abort$)/;
const NEVER_RAN = new Set<unknown>(["denied", "rejected"]);

export const copilotTranscript: Format = {
  name: "copilot",
  title: "Copilot CLI",
  recognises: isEvent,
  reader: (log) => ({ read: (record) => read(record, log) }),
  isWatched: (tool): boolean => WATCHED.test(tool),
  places: (project) => [{
    folder: join(hostFolder("COPILOT_HOME", ".copilot"), "session-state"),
    isOurs: ({ data }) => objectOf(objectOf(data).context).cwd === project,
  }],
};

function isEvent({ type, data }: JsonObject): boolean {
  return typeof type === "string" && EVENT.test(type) && isObject(data);
}

function read(record: JsonObject, log: Recorder): boolean {
  const data = objectOf(record.data);
  log.time = timeOf(record.timestamp);
  log.bySubagent = Boolean(record.agentId ?? data.parentToolCallId);
  if (record.type === "session.start") {
    log.session ??= stringOf(data.sessionId);
    log.cwd = stringOf(objectOf(data.context).cwd);
  }
  // A message with a source is a notification or a hook's reason.
  if (record.type === "user.message" && !data.source) log.prompt(wordsOf(data.content));
  if (record.type === "tool.execution_start") {
    log.call(data.toolCallId, data.toolName, data.arguments, stringOf(data.turnId));
  }
  if (record.type === "tool.execution_complete") complete(data, log);
  return isEvent(record);
}

function complete({ toolCallId, success, result, error, shellExecution }: JsonObject, log: Recorder): void {
  const call = log.answered(toolCallId);
  const { code, message = error } = objectOf(error);
  if (NEVER_RAN.has(code)) return;
  const failed = success === false && error !== undefined;
  const shown = withoutWarnings(wordsOf(failed ? message : objectOf(result).content ?? result));
  log.result(call, () => {
    const step = stepOf({ name: call.tool, input: call.input, result: shown, failed });
    return step && { ...step, exitCode: step.exitCode ?? integerOf(objectOf(shellExecution).exitCode) };
  });
}
