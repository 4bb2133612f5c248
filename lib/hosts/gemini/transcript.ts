// Gemini CLI's chats: JSON Lines, or in older versions one document. A message holds its calls with their results.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { type JsonObject, objectOf, objectsIn } from "../../base/json.ts";
import { hostFolder } from "../../os/paths.ts";
import { withoutWarnings } from "../earlier_warnings.ts";
import { stringOf } from "../fields.ts";
import type { ToolResult } from "../host.ts";
import { type Call, type Format, type Reader, type Recorder, timeOf, wordsOf } from "../transcript.ts";
import { typedPart } from "./prompt.ts";
import { stepOf, WATCHED } from "./tools.ts";

const MESSAGES = new Set<unknown>(["user", "gemini", "info", "error", "warning"]);
const NOT_TYPED = /^(?:<session_context>|System: Please continue\.$)/;
const HOOK_CONTEXT = /\n{0,2}<hook_context>([^<]*)<\/hook_context>\s*$/;
const OLD_SHELL_HEADER = /^Command: [^]*?\nDirectory: .*\n(?=Output: )/;
const OLD_SHELL_TRAILER =
  /\nError: .*\nExit Code: (?:(-?\d+)|\(none\))\nSignal: .*\nBackground PIDs: .*\nProcess Group PGID: .*$/;

export const geminiTranscript: Format = {
  name: "gemini",
  title: "Gemini CLI",
  recognises: (record): boolean =>
    "projectHash" in record || record.type === "gemini" || record.type === "user" && "content" in record,
  reader: (log) => new GeminiReader(log),
  isWatched: (tool): boolean => WATCHED.test(tool),
  places: (project) => [{
    folder: join(hostFolder("GEMINI_CLI_HOME", ""), ".gemini", "tmp"),
    isOurs: ({ projectHash }) => projectHash === createHash("sha256").update(project).digest("hex"),
  }],
};

class GeminiReader implements Reader {
  /** A message is written again under its id whenever it changes, so it waits here until another one comes. */
  #latest?: JsonObject;
  /** Prompts and calls that were given out, so that a late copy adds only what is new. Null stands for finished. */
  readonly #seen = new Map<string, Call | null>();

  constructor(private readonly log: Recorder) {}

  read(record: JsonObject): boolean {
    if (!MESSAGES.has(record.type)) {
      this.log.session ??= stringOf(record.sessionId);
      this.log.bySubagent ||= record.kind === "subagent";
      for (const message of objectsIn(objectOf(record.$set).messages)) this.read(message);
      return ["sessionId", "$set", "$rewindTo", "messages"].some((key) => key in record);
    }
    if (record.id === undefined || record.id !== this.#latest?.id) this.end();
    this.#latest = { ...record, id: record.id ?? crypto.randomUUID() };
    return true;
  }

  end(): void {
    if (this.#latest) this.#message(this.#latest);
    this.#latest = undefined;
  }

  #message({ id, type, timestamp, content, toolCalls }: JsonObject): void {
    this.log.time = timeOf(timestamp);
    if (type === "user" && !this.#seen.has(String(id))) {
      this.#seen.set(String(id), null);
      if (!NOT_TYPED.test(wordsOf(content))) this.log.prompt(typedPart(wordsOf(content)));
    }
    const saved = objectsIn(toolCalls).map((each, index) => [`${id} ${index}`, each] as const);
    for (const [key, { id, name, args }] of saved) {
      if (!this.#seen.has(key)) this.#seen.set(key, this.log.call(id, name, args));
    }
    for (const [key, { result, status, resultDisplay }] of saved) {
      const call = this.#seen.get(key);
      if (!call || !result || status === "cancelled") continue;
      this.#seen.set(key, null);
      this.log.result(call, () => stepOfParts(call, objectsIn([result].flat()), resultDisplay));
    }
  }
}

function stepOfParts({ tool, input }: Call, parts: JsonObject[], returnDisplay: unknown): ToolResult | undefined {
  const [response = {}] = parts.flatMap(({ functionResponse }) => objectsIn([objectOf(functionResponse).response]));
  const { error, output = error ?? response } = response;
  const text = typeof output === "string" ? inTodaysShape(withoutHookContext(output)) : output;
  const more = parts.filter((part) => !("functionResponse" in part));
  const llmContent = more.length > 0 ? [text, ...more] : text;
  return stepOf({ name: tool, input, result: { llmContent, returnDisplay, error } });
}

function withoutHookContext(output: string): string {
  return output.replace(HOOK_CONTEXT, (_, context: string) => {
    const rest = withoutWarnings(context);
    return rest && `\n${rest}`;
  });
}

function inTodaysShape(output: string): string {
  const header = output.match(OLD_SHELL_HEADER);
  if (!header) return output;
  const trailer = (_: string, code?: string): string => code ? `\nExit Code: ${code}` : "";
  return output.slice(header[0].length).replace(OLD_SHELL_TRAILER, trailer);
}
