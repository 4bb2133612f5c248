// Codex CLI's rollouts. Its model has several shell tools, which a hook sees as one, `Bash`.
import { join } from "node:path";
import { isObject, type JsonObject, objectOf } from "../../base/json.ts";
import { hostFolder } from "../../os/paths.ts";
import { shellQuote } from "../../os/shell_quote.ts";
import { integerOf, stringOf, unpacked } from "../fields.ts";
import type { ToolResult } from "../host.ts";
import { type Call, type Format, type Reader, type Recorder, timeOf, wordsOf } from "../transcript.ts";
import { stepOf, WATCHED } from "./tools.ts";

const RECORDS = new Set<unknown>(["session_meta", "response_item", "event_msg", "turn_context", "compacted"]);
/** The first rollouts hold these items bare, with no record around them. */
const ITEMS = new Set<unknown>(["message", "reasoning", "function_call", "function_call_output", "local_shell_call"]);
const SHELL_TOOLS = ["exec_command", "shell_command", "shell", "local_shell", "container.exec"];

/** Codex's own lines above a command's output. A command may itself span lines. */
const OUTPUT_HEADER = new RegExp(
  "^(?:Command: [^]*?\\n(?=Chunk ID: ))?(?:Chunk ID: \\w+\\n)?(?:Exit code: (?<code>-?\\d+)\\n)?Wall time: .*\\n" +
    "(?:Process exited with code (?<ended>-?\\d+)\\n)?(?:Process running with session ID (?<process>\\d+)\\n)?" +
    "(?:(?:Original token count|Total output lines): \\d+\\n)*Output:\\n?",
);
const NEVER_RAN = /^(?:\w+ failed(?: for `|: )|aborted|exec command rejected|failed to parse function arguments)/;
/** Codex gives these to its model in the user's name. */
const NOT_TYPED = /^\s*(?:<[a-z_]+>|# AGENTS\.md instructions)/;
const NOTIFICATION = /^<subagent_notification>([^]*)<\/subagent_notification>\s*$/;

export const codexTranscript: Format = {
  name: "codex",
  title: "Codex CLI",
  recognises: (record): boolean =>
    RECORDS.has(record.type) && isObject(record.payload) || "record_type" in record ||
    ITEMS.has(record.type) && ("call_id" in record || "role" in record),
  reader: (log) => new CodexReader(log),
  isWatched: (tool): boolean => WATCHED.test(tool),
  places: (project) =>
    ["sessions", "archived_sessions"].map((name) => ({
      folder: join(hostFolder("CODEX_HOME", ".codex"), name),
      isOurs: ({ payload }) => objectOf(payload).cwd === project,
    })),
};

class CodexReader implements Reader {
  /** The commands that outlasted their call, by Codex's id of the process. */
  readonly #running = new Map<string, unknown>();
  /** Sub-agents by id: the call that gave each its latest brief, and whether the answer has been read. */
  readonly #asked = new Map<string, { call: Call; isAnswered?: boolean }>();
  /** The ids of all calls, with the exit code where an event has given one. */
  readonly #exitCodes = new Map<unknown, number | undefined>();
  /** The commands that ended since the last call, whose event may be still to come. */
  readonly #ended = new Map<unknown, ToolResult>();
  #lastPrompt?: string;

  constructor(private readonly log: Recorder) {}

  read(record: JsonObject): boolean {
    const item = objectOf(record.payload ?? record);
    this.log.time = timeOf(record.timestamp);
    if (record.type === "session_meta" || "instructions" in record) {
      // A fork repeats its parent's header after its own.
      this.log.session ??= stringOf(item.id);
      this.log.bySubagent ??= "parent_thread_id" in item || "subagent" in objectOf(item.source);
    }
    if (record.type === "session_meta" || record.type === "turn_context") this.log.cwd = stringOf(item.cwd);
    if (record.type === "event_msg") this.#event(item);
    else this.#item(item);
    return RECORDS.has(record.type) || ITEMS.has(record.type) || "record_type" in record || "instructions" in record;
  }

  #event(event: JsonObject): void {
    const item = objectOf(event.item);
    if (event.type === "user_message") this.#prompt(wordsOf(event.message));
    if (item.type === "UserMessage") this.#prompt(wordsOf(item.content));
    if (event.type === "item_completed" && item.type === "CommandExecution") this.#execution(item);
  }

  #execution({ id, command, exit_code, aggregated_output }: JsonObject): void {
    const exitCode = integerOf(exit_code);
    if (this.#exitCodes.has(id)) {
      this.#exitCodes.set(id, exitCode);
      const step = this.#ended.get(id);
      if (step) step.exitCode ??= exitCode;
      return;
    }
    // A script of the model's ran this command, so it has no call of its own.
    const call = this.#call(id, "exec_command", { command });
    const result = wordsOf(aggregated_output);
    this.log.result(call, () => ({ ...stepOf({ name: call.tool, input: call.input, result }), exitCode }));
  }

  /** Most versions save a prompt twice, as an item and as an event. */
  #prompt(text: string): void {
    if (text !== this.#lastPrompt) this.log.prompt(text);
    this.#lastPrompt = text;
  }

  #item(item: JsonObject): void {
    const { type, call_id, name, namespace } = item;
    if (type === "function_call" || type === "custom_tool_call") {
      const full = typeof namespace === "string" && namespace.startsWith("mcp__") ? `${namespace}__${name}` : name;
      this.#call(call_id, full, item.arguments ?? item.input);
    }
    if (type === "local_shell_call") this.#call(call_id, "local_shell", item.action);
    if (type === "function_call_output" || type === "custom_tool_call_output") {
      this.#output(this.log.answered(call_id), item.output);
    }
    if (type !== "message" || item.role !== "user") return;
    const text = wordsOf(item.content);
    const { agent_id, agent_path = agent_id, status } = objectOf(unpacked(text.match(NOTIFICATION)?.[1]));
    const asked = this.#asked.get(String(agent_path));
    if (asked && !asked.isAnswered) this.#answer(asked.call, String(agent_path), status);
    if (!NOT_TYPED.test(text)) this.#prompt(text);
  }

  #call(id: unknown, name: unknown, input: unknown): Call {
    this.#lastPrompt = undefined;
    this.#ended.clear();
    this.#exitCodes.set(id, undefined);
    const call = this.log.call(id, name, input);
    const { cmd, command = cmd, workdir, chars, input: patch, target } = call.input;
    if (SHELL_TOOLS.includes(call.name)) {
      Object.assign(call, {
        tool: "Bash",
        input: { command: commandLine(command) },
        cwd: stringOf(workdir) ?? call.cwd,
      });
    }
    if (call.name === "write_stdin") {
      Object.assign(call, { tool: "Bash", input: { ...call.input, command: chars ?? "" } });
    }
    if (call.name === "apply_patch") call.input = { command: patch };
    if (call.name === "send_input") this.#asked.set(String(target ?? call.input.id), { call });
    return call;
  }

  #output(call: Call, output: unknown): void {
    const fields = objectOf(unpacked(output));
    if (call.name === "spawn_agent") this.#asked.set(String(fields.agent_id), { call });
    const statuses = /^wait(_agent)?$/.test(call.name) ? Object.entries(objectOf(fields.status)) : [];
    for (const [agent, status] of statuses) this.#answer(call, agent, status);
    if (statuses.length > 0) return;
    this.log.result(call, () => {
      if (call.tool === "Bash") return this.#shellStep(call, wordsOf(fields.content ?? output));
      const result = typeof output === "string" ? unpacked(output.replace(OUTPUT_HEADER, "")) : output;
      return stepOf({ name: call.tool, input: call.input, result });
    });
  }

  #shellStep({ id, name, input }: Call, shown: string): ToolResult | undefined {
    const header = shown.match(OUTPUT_HEADER);
    const { output, metadata } = header ? {} as JsonObject : objectOf(unpacked(shown));
    if (!header && NEVER_RAN.test(shown)) return undefined;
    const { ended, code = ended, process } = header?.groups ?? {};
    const command = name === "write_stdin" ? this.#running.get(String(input.session_id)) ?? "" : input.command;
    if (process) this.#running.set(process, command);
    const result = isObject(metadata) ? wordsOf(output) : shown.slice(header?.[0].length);
    const step = stepOf({ name: "Bash", input: { command }, result });
    // A command that still runs has no outcome yet.
    if (process) return { ...step, kind: "other" };
    step.exitCode = integerOf(code ? Number(code) : objectOf(metadata).exit_code) ?? this.#exitCodes.get(id);
    this.#ended.set(id, step);
    return step;
  }

  #answer(call: Call, agent: string, status: unknown): void {
    const asked = this.#asked.get(agent);
    const text = stringOf(objectOf(status).completed);
    if (text === undefined) return;
    if (asked) asked.isAnswered = true;
    const question = wordsOf(asked?.call.input.message ?? asked?.call.input.items) || undefined;
    this.log.result({ ...call, tool: "wait_agent" }, () => ({ kind: "ask", tool: "wait_agent", question, text }));
  }
}

/** Older versions give a list of words, most often `["bash", "-lc", LINE]`. */
function commandLine(command: unknown): unknown {
  if (!Array.isArray(command)) return command;
  const words = command.map(String);
  return words.length === 3 && /^-l?c$/.test(words[1]) ? words[2] : words.map(shellQuote).join(" ");
}
