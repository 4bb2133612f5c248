// Messages in OpenAI's chat format, as frameworks and benchmarks save them. Each does so a little differently.
import { type JsonObject, objectOf, objectsIn } from "../../base/json.ts";
import { integerOf, type Kind, stringOf } from "../fields.ts";
import type { ToolResult } from "../host.ts";
import { resultText } from "../result_text.ts";
import { type Call, type Format, type Reader, type Recorder, timeOf, wordsOf } from "../transcript.ts";

const ROLES = new Set<unknown>(["system", "developer", "user", "assistant", "tool", "function"]);

/** Tools by their usual names, in lower case and without separators. */
const NAMES: Record<Exclude<Kind, "other">, string[]> = {
  shell: [
    "bash",
    "sh",
    "shell",
    "terminal",
    "powershell",
    "exec",
    "execute",
    "execcommand",
    "executebash",
    "executecommand",
    "executeshell",
    "run",
    "runbash",
    "runcommand",
    "runshell",
    "runshellcommand",
    "runterminalcmd",
    "runterminalcommand",
    "shellcommand",
    "terminalexecute",
  ],
  read: ["read", "readfile", "readtextfile", "fileread", "view", "viewfile", "openfile", "cat", "getfilecontents"],
  ask: ["task", "agent", "askagent", "invokeagent", "subagent", "delegate"],
};
const UNWATCHED = /^(write|edit|multiedit|writefile|editfile|applypatch|todowrite|skill|readskill)$/;

export const openaiTranscript: Format = {
  name: "openai",
  title: "OpenAI chat messages",
  recognises: (record): boolean =>
    ROLES.has(record.role) && ["content", "tool_calls", "function_call"].some((key) => key in record),
  reader: (log) => new ChatReader(log),
  isWatched: (tool): boolean => !UNWATCHED.test(bare(tool)),
};

class ChatReader implements Reader {
  #isFirst = true;
  #calls = 0;
  /** The calls of the latest assistant message that have no result yet. */
  #open: Call[] = [];

  constructor(private readonly log: Recorder) {}

  read(record: JsonObject): boolean {
    const isHeader = this.#isFirst && !("role" in record);
    this.#isFirst = false;
    if (isHeader) {
      this.log.session = stringOf(record.session ?? record.session_id ?? record.sessionId ?? record.id);
      this.log.cwd = stringOf(record.cwd);
      return true;
    }
    const { role, content } = record;
    this.log.time = timeOf(stringOf(record.timestamp));
    if (role === "assistant") this.#assistant(record);
    if (role === "tool" || role === "function") {
      this.#result(record.tool_call_id, record.name, content, { ...record, is_error: Boolean(record.error) });
    }
    if (role === "user") {
      const results = blocks(content, "tool_result");
      for (const block of results) this.#result(block.tool_use_id, undefined, block.content, block);
      if (results.length === 0) this.log.prompt(wordsOf(withText(content)));
    }
    return ROLES.has(role);
  }

  #assistant({ tool_calls, function_call, content }: JsonObject): void {
    const requests = [...objectsIn(tool_calls), ...objectsIn([function_call]), ...blocks(content, "tool_use")];
    if (requests.length === 0) return;
    this.#open = requests.map((request) => {
      const { name = request.function, ...rest } = { ...request, ...objectOf(request.function) } as JsonObject;
      const id = request.id ?? `call_${this.#calls}`;
      this.#calls++;
      return this.log.call(String(id), name, rest.arguments ?? rest.args ?? rest.input);
    });
  }

  #result(id: unknown, name: unknown, content: unknown, more: JsonObject): void {
    const answers = (call: Call): boolean => id ? call.id === String(id) : !name || call.name === name;
    const index = this.#open.findIndex(answers);
    const call = index >= 0 ? this.#open.splice(index, 1)[0] : this.log.answered(id, name);
    const shown = [withText(content), stringOf(more.error)].filter((part) => part !== undefined && part !== null);
    this.log.result(call, () => stepOf(call, resultText(shown), more));
  }
}

function stepOf({ tool, input }: Call, text: string, more: JsonObject): ToolResult {
  const first = (...keys: string[]): string | undefined => keys.map((key) => wordsOf(input[key])).find(Boolean);
  const command = Array.isArray(input.command) ? input.command.join(" ") : first("command", "cmd", "script", "input");
  const question = first("prompt", "question", "task", "message");
  const target = first("file_path", "path", "filePath", "filename", "file", "target_file", "url");
  if (NAMES.shell.includes(bare(tool)) && command) {
    return { kind: "shell", tool, command, text, exitCode: integerOf(more.exit_code) ?? exitCodeOf(text) };
  }
  if (NAMES.ask.includes(bare(tool)) && question && !more.is_error) return { kind: "ask", tool, question, text };
  return { kind: NAMES.read.includes(bare(tool)) ? "read" : "other", tool, target, text };
}

/** Such as "Exit code: 1" or "[exit code: 1]", alone on the first or the last line. */
const EXIT_LINE =
  /^\[?(?:(?:command|process) )?(?:exit(?:ed| code)?|finished)(?: with)?(?: exit)?(?: code)?:? (-?\d+)\]?$/i;

function exitCodeOf(text: string): number | undefined {
  const lines = text.trim().split("\n");
  const code = (lines.at(-1)!.match(EXIT_LINE) ?? lines[0].match(EXIT_LINE))?.[1];
  return code === undefined ? undefined : Number(code);
}

function bare(tool: string): string {
  return tool.toLowerCase().replace(/^functions\.|[_-]/g, "");
}

function blocks(content: unknown, type: string): JsonObject[] {
  return objectsIn(content).filter((block) => block.type === type);
}

/** Some frameworks keep a text part's words under `content`. */
function withText(content: unknown): unknown {
  if (!Array.isArray(content)) return content;
  return content.map((part) => objectOf(part).type === "text" ? part.text ?? part.content : part);
}
