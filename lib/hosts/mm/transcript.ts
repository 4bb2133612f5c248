// The conversations that mm's own agent saves.
import { join } from "node:path";
import { FORMAT_VERSION } from "../../agent/conversation.ts";
import { isChecked } from "../../agent/tools/traits.ts";
import { UserError } from "../../base/errors.ts";
import { type JsonObject, objectOf, objectsIn } from "../../base/json.ts";
import { stateDir } from "../../os/paths.ts";
import { exitCodeIn, stringOf } from "../fields.ts";
import { type Format, type Recorder, wordsOf } from "../transcript.ts";
import { stepOf } from "./tools.ts";

/** A call that never ran reaches no hook. */
const REFUSAL =
  /^Error: (?:refused: |a hook blocked this call: |mm's guard held |The arguments are not |Your reply hit |\[key\] stands )/;
const EXIT_NOTE = /\[exit code: (-?\d+)\]$/;

export const mmTranscript: Format = {
  name: "mm",
  title: "mm",
  recognises: ({ type, version }): boolean => type === "conversation" && typeof version === "number",
  reader: (log) => ({ read: (record) => read(record, log) }),
  isWatched: isChecked,
  places: (project) => [{ folder: join(stateDir(), "conversations"), isOurs: ({ cwd }) => cwd === project }],
};

function read(record: JsonObject, log: Recorder): boolean {
  if (record.type === "conversation") {
    if (Number(record.version) > FORMAT_VERSION) {
      throw new UserError("it was saved by a newer mm; update mm to read it");
    }
    [log.session, log.cwd] = [stringOf(record.id), stringOf(record.cwd)];
    return true;
  }
  // What a compaction keeps are copies of earlier messages.
  if (record.type !== "message") return record.type === "compacted";
  const { role, content, calls, callId, isError } = objectOf(record.message);
  // The agent escapes this tag wherever a tool's text holds it.
  const [text] = wordsOf(content).split(/(?:^|\n\n)<hook-context /, 1);
  // What the person attached is not their word.
  if (role === "user") log.prompt(text.split(/\n\n<attached-[\w-]{8} from=/, 1)[0]);
  for (const { id, name, input } of objectsIn(calls)) log.call(id, name, input);
  if (role === "tool") toolResult(callId, text, isError === true, log);
  return true;
}

function toolResult(callId: unknown, output: string, failed: boolean, log: Recorder): void {
  const call = log.answered(callId);
  const exitCode = failed ? exitCodeIn(output.match(EXIT_NOTE)) : undefined;
  log.result(call, () => {
    if (failed && REFUSAL.test(output)) return undefined;
    const step = stepOf({ name: call.tool, input: call.input, result: output });
    return { ...step, question: failed ? undefined : step.question, exitCode };
  });
}
