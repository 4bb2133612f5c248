// Claude Code's sessions. A sub-agent's records are in a file of their own, or in older versions among the parent's.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { isObject, type JsonObject, objectOf, objectsIn } from "../../base/json.ts";
import { hostFolder } from "../../os/paths.ts";
import { stringOf } from "../fields.ts";
import type { ToolResult } from "../host.ts";
import { withoutGutter } from "../gutter.ts";
import { type Call, type Format, type Reader, type Recorder, timeOf, wordsOf } from "../transcript.ts";
import { isRelayed, notificationsIn, reportIn, subagentFolder } from "./notification.ts";
import { KINDS, stepOf, WATCHED } from "./tools.ts";

/** Records that hold no call, result or prompt, or only a copy of one. */
const BOOKKEEPING = new Set<unknown>([
  "summary",
  "system",
  "queue-operation",
  "file-history-snapshot",
  "api-request-blob",
  "pr-link",
  "custom-title",
  "ai-title",
  "agent-name",
  "last-prompt",
  "permission-mode",
]);

/** What stands in for the result of a call that never ran, and so reached no hook. */
const NEVER_RAN = new RegExp(
  "^(?:<tool_use_error>|The user doesn't want to (?:proceed|take this action)|\\[Request interrupted by user|" +
    "Permission (?:to use|for this)|Claude requested permissions|PreToolUse:\\w+ hook|Hook PreToolUse:)",
);
/** Claude Code writes these as messages of the user's. */
const NOT_TYPED = /^\s*(?:<(?:local-command-\w+|bash-std\w+|system-reminder)>|\[Request interrupted by user)/;
const REMINDER = "<system-reminder>";
const USUAL_REMINDER = /^\s*(?:Whenever you read a file|The \w+ tools? (?:hasn't|haven't) been used recently)/;
const AGENT_TRAILER = /\nagentId: \w+ \((?:for resuming|use SendMessage).{0,120}(?:\n<usage>[\w:\s]*<\/usage>)?$/;
const LAUNCH = /^Async agent launched successfully\.\nagentId: (\w+)/;
const GUTTER = /^ *(\d+)[→\t]/;

export const claudeTranscript: Format = {
  name: "claude",
  title: "Claude Code",
  recognises: (record): boolean =>
    record.type === "user" || record.type === "assistant"
      ? isObject(record.message)
      : record.type === "file-history-snapshot" || "leafUuid" in record ||
        BOOKKEEPING.has(record.type) && "sessionId" in record,
  reader: (log, path) => new ClaudeReader(log, subagentFolder(path)),
  isWatched: (tool): boolean => WATCHED.test(tool),
  places: (project) => [{
    folder: join(hostFolder("CLAUDE_CONFIG_DIR", ".claude"), "projects", project.replace(/[^a-zA-Z0-9]/g, "-")),
  }],
};

class ClaudeReader implements Reader {
  /** The calls that started sub-agents, by the agent's id and by their own. */
  readonly #launches = new Map<string, Call>();

  constructor(private readonly log: Recorder, private readonly subagents: string) {}

  read(record: JsonObject): boolean {
    this.log.session ??= stringOf(record.sessionId ?? record.session_id);
    this.log.cwd = stringOf(record.cwd) ?? this.log.cwd;
    this.log.time = timeOf(record.timestamp);
    this.log.bySubagent = record.isSidechain === true || record.type === "progress";
    if (record.type === "progress") this.#progress(objectOf(record.data));
    else if (record.type === "attachment") this.#attachment(objectOf(record.attachment));
    else return this.#message(record) || BOOKKEEPING.has(record.type);
    return true;
  }

  #progress({ type, agentId, message }: JsonObject): void {
    if (type !== "agent_progress" || existsSync(join(this.subagents, `agent-${agentId}.jsonl`))) return;
    this.#message(objectOf(message));
  }

  /** What arrives between two calls, from the user or from a background task. */
  #attachment({ type, prompt }: JsonObject): void {
    if (type === "queued_command") this.#said(wordsOf(prompt));
  }

  #message(record: JsonObject): boolean {
    const { id, content } = objectOf(record.message);
    const blocks = (type: string): JsonObject[] => objectsIn(content).filter((block) => block.type === type);
    if (record.type === "assistant") {
      for (const use of blocks("tool_use")) this.log.call(use.id, use.name, use.input, stringOf(id));
      return true;
    }
    if (record.type !== "user") return false;
    const results = blocks("tool_result");
    for (const block of results) this.#result(block, results.length === 1 ? record.toolUseResult : undefined);
    if (results.length === 0) this.#said(wordsOf(content), Boolean(record.isMeta || record.isCompactSummary));
    return true;
  }

  #said(text: string, isGenerated = false): void {
    const report = reportIn(text, undefined);
    if (!report) {
      if (!isGenerated && !isRelayed(text) && !NOT_TYPED.test(text)) this.log.prompt(asTyped(text));
      return;
    }
    const [{ taskId = "", callId = "" } = {}] = notificationsIn(text);
    const call = this.#launches.get(taskId) ?? this.#launches.get(callId) ?? this.log.answered(callId, report.tool);
    const question = report.kind === "ask" ? stringOf(call.input.prompt) : undefined;
    // A hook sees every report, whichever tool began the work.
    this.log.result({ ...call, tool: "Agent" }, () => ({ ...report, target: undefined, question }));
  }

  /** `raw` is what a hook gets. Sub-agents' records and older ones hold only what the model was shown. */
  #result({ tool_use_id, content, is_error }: JsonObject, raw: unknown): void {
    const call = this.log.answered(tool_use_id);
    const shown = wordsOf(content);
    const agentId = stringOf(objectOf(raw).agentId) ?? shown.match(LAUNCH)?.[1];
    if (agentId) this.#launches.set(agentId, call);
    if (KINDS[call.tool] === "ask") this.#launches.set(call.id, call);
    const of = (result: unknown, failed?: boolean): ToolResult | undefined =>
      stepOf({ name: call.tool, input: call.input, result, failed });
    this.log.result(call, () => {
      if (is_error) return NEVER_RAN.test(shown) ? undefined : of(withoutReminders(shown, call), true);
      if (raw === undefined || raw === null) return of(asRaw(call, content));
      const step = of(raw);
      return step?.text === "" && KINDS[call.tool] === "read" ? of(asRaw(call, content)) : step;
    });
  }
}

/** A slash command is saved as tags. */
function asTyped(text: string): string {
  if (!text.startsWith("<command-")) return text;
  const [, name, args = ""] =
    text.match(/<command-name>(.*)<\/command-name>(?:[^]*?<command-args>([^]*)<\/command-args>)?/) ?? [];
  return name ? `${name} ${args}`.trim() : text;
}

function asRaw(call: Call, content: unknown): unknown {
  const { tool } = call;
  const shown = withoutReminders(wordsOf(content), call);
  if (shown === "" && objectsIn(content).some(({ type }) => type !== "text")) return content;
  if (KINDS[tool] === "shell") return { stdout: shown };
  if (KINDS[tool] === "ask") {
    const isLaunch = LAUNCH.test(shown) || call.input.run_in_background === true;
    return isLaunch ? { status: "async_launched" } : { content: shown.replace(AGENT_TRAILER, "") };
  }
  if (KINDS[tool] !== "read") return shown;
  const { text, firstLine } = withoutGutter(shown, GUTTER);
  return { file: { content: text, startLine: firstLine } };
}

/** A file's own lines stand behind a gutter. Other text can imitate a reminder, so there only the usual ones go. */
function withoutReminders(shown: string, { tool }: Call): string {
  const [text, ...reminders] = `\n${shown}`.split(`\n${REMINDER}`);
  const isHosts = (reminder: string): boolean =>
    /^[^<]*<\/system-reminder>\s*$/.test(reminder) && (KINDS[tool] === "read" || USUAL_REMINDER.test(reminder));
  return reminders.length > 0 && reminders.every(isHosts) ? text.slice(1).trimEnd() : shown;
}
