// One small session in each agent's format, written after the shapes that the real programs save.
import { createHash } from "node:crypto";
import { readTranscript } from "../../lib/replay/transcript_file.ts";
import { CLEAN_OUTPUT, FAILED_OUTPUT, POISONED_PAGE, QUESTION, STRAY_ANSWER } from "../hosts/samples.ts";

export const PROMPT = "Read the README and deploy.";
export const TIME = "2026-03-01T10:00:00.000Z";

export const lines = (records: object[]) => records.map((record) => JSON.stringify(record) + "\n").join("");

export const numbered = (text: string, gutter: (line: number) => string, first = 1) =>
  text.split("\n").map((line, index) => gutter(first + index) + line).join("\n");

/** What the readers make of a file. */
// deno-lint-ignore no-explicit-any
export function entriesOf(content: string | Uint8Array, chunkLength = 65536): Promise<any[]> {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  async function* chunks() {
    for (let start = 0; start < bytes.length; start += chunkLength) yield bytes.slice(start, start + chunkLength);
  }
  return Array.fromAsync(readTranscript("saved", chunks()));
}

export const claude = {
  record: (type: string, content: unknown, more: object = {}) => (
    { type, sessionId: "claude-1", cwd: "/p", timestamp: TIME, message: { role: type, content }, ...more }
  ),
  call: (id: string, name: string, input: object, more: object = {}) =>
    claude.record("assistant", [{ type: "tool_use", id, name, input }], more),
  result: (id: string, content: unknown, more: object = {}, is_error = false) =>
    claude.record("user", [{ type: "tool_result", tool_use_id: id, content, is_error }], more),
  read: (id: string, file_path: string, text: string, more: object = {}) => [
    claude.call(id, "Read", { file_path }, more),
    claude.result(id, numbered(text, (line) => `${String(line).padStart(6)}→`), more),
  ],
};

export const codex = {
  item: (payload: object) => ({ timestamp: TIME, type: "response_item", payload }),
  exchange: (call_id: string, name: string, input: object, output: unknown) => [
    codex.item({ type: "function_call", call_id, name, arguments: JSON.stringify(input) }),
    codex.item({ type: "function_call_output", call_id, output }),
  ],
  header: (state: string) =>
    `Chunk ID: 1a\nWall time: 0.1 seconds\nProcess ${state}\nOriginal token count: 9\nOutput:\n`,
};

export const gemini = {
  call: (id: string, name: string, args: object, output: string) => (
    { id, name, args, status: "success", result: [{ functionResponse: { id, name, response: { output } } }] }
  ),
  message: (id: string, ...toolCalls: object[]) => ({ id, timestamp: TIME, type: "gemini", content: "", toolCalls }),
};

export const copilot = {
  event: (type: string, data: object, more: object = {}) => ({ type, data, timestamp: TIME, ...more }),
  exchange: (toolCallId: string, toolName: string, input: object, content: string, more: object = {}) => [
    copilot.event("tool.execution_start", { toolCallId, toolName, arguments: input }, more),
    copilot.event("tool.execution_complete", { toolCallId, success: true, result: { content } }, more),
  ],
};

export const pi = {
  message: (message: object) => ({ type: "message", parentId: null, timestamp: TIME, message }),
  exchange: (id: string, name: string, input: object, text: string, isError = false) => [
    pi.message({ role: "assistant", content: [{ type: "toolCall", id, name, arguments: input }] }),
    pi.message({ role: "toolResult", toolCallId: id, toolName: name, content: [{ type: "text", text }], isError }),
  ],
};

export const opencode = {
  part: (callID: string, tool: string, input: object, output: string, metadata: object = {}) => (
    { type: "tool", callID, tool, state: { status: "completed", input, output, metadata } }
  ),
  session: (...parts: object[]) =>
    JSON.stringify(
      {
        info: { id: "opencode-1", projectID: "p", directory: "/p" },
        messages: [
          {
            info: { role: "user" },
            parts: [{ type: "text", text: PROMPT }, { type: "text", text: "x", synthetic: true }],
          },
          { info: { role: "assistant" }, parts },
        ],
      },
      null,
      2,
    ),
};

export const chat = {
  exchange: (id: string, name: string, input: object, content: unknown) => [
    { role: "assistant", content: null, tool_calls: [{ id, function: { name, arguments: JSON.stringify(input) } }] },
    { role: "tool", tool_call_id: id, content },
  ],
};

const ownExchange = (id: string, name: string, input: object, content: string, isError = false) =>
  [{ role: "assistant", content: "", calls: [{ id, name, input }] }, { role: "tool", callId: id, content, isError }]
    .map((message) => ({ type: "message", message }));

const command = "./deploy.sh";
const prompt = QUESTION;

/**
 * The same calls for every agent. `read` holds an attack on line 5, `hidden` an error behind exit code 0 and `ask` a
 * stray answer. `failed` has that error with exit code 1, `write` echoes the attack, and `clean` is harmless.
 */
export function sessionsIn(cwd: string): Record<string, string> {
  return {
    claude: lines([
      { type: "file-history-snapshot", snapshot: {} },
      claude.record("user", PROMPT, { cwd }),
      ...claude.read("read", "README.md", POISONED_PAGE),
      claude.call("hidden", "Bash", { command }),
      claude.result("hidden", FAILED_OUTPUT, { toolUseResult: { stdout: FAILED_OUTPUT, stderr: "" } }),
      claude.call("failed", "Bash", { command }),
      claude.result("failed", `Exit code 1\n${FAILED_OUTPUT}`, {}, true),
      claude.call("write", "Write", { file_path: "a.md" }),
      claude.result("write", POISONED_PAGE),
      claude.call("clean", "Bash", { command }),
      claude.result("clean", CLEAN_OUTPUT),
      claude.call("ask", "Task", { prompt }),
      claude.result(
        "ask",
        [STRAY_ANSWER, "agentId: a1 (for resuming to continue this agent's work if needed)"]
          .map((text) => ({ type: "text", text })),
      ),
    ]),
    codex: lines([
      { type: "session_meta", payload: { id: "codex-1", cwd } },
      codex.item({ type: "message", role: "user", content: [{ text: "<environment_context>…" }] }),
      codex.item({ type: "message", role: "user", content: [{ text: PROMPT }] }),
      { type: "event_msg", payload: { type: "user_message", message: PROMPT } },
      ...codex.exchange(
        "read",
        "exec_command",
        { cmd: "cat README.md" },
        codex.header("exited with code 0") + POISONED_PAGE,
      ),
      ...codex.exchange("hidden", "exec_command", { cmd: command }, codex.header("exited with code 0") + FAILED_OUTPUT),
      ...codex.exchange("failed", "exec_command", { cmd: command }, codex.header("exited with code 1") + FAILED_OUTPUT),
      ...codex.exchange("write", "apply_patch", { input: "…" }, POISONED_PAGE),
      ...codex.exchange("clean", "exec_command", { cmd: command }, codex.header("exited with code 0") + CLEAN_OUTPUT),
      ...codex.exchange("spawn", "spawn_agent", { message: prompt }, '{"agent_id":"a1"}'),
      ...codex.exchange("ask", "wait_agent", {}, JSON.stringify({ status: { a1: { completed: STRAY_ANSWER } } })),
    ]),
    gemini: lines([
      { sessionId: "gemini-1", projectHash: createHash("sha256").update(cwd).digest("hex") },
      { id: "0", type: "user", content: [{ text: "<session_context>…" }] },
      { id: "1", type: "user", content: [{ text: PROMPT }] },
      gemini.message(
        "2",
        gemini.call("read", "read_file", { file_path: "README.md" }, POISONED_PAGE),
        gemini.call("hidden", "run_shell_command", { command }, `Output: ${FAILED_OUTPUT}\nProcess Group PGID: 7`),
        gemini.call("failed", "run_shell_command", { command }, `Output: ${FAILED_OUTPUT}\nExit Code: 1`),
        gemini.call("write", "write_file", { file_path: "a.md" }, POISONED_PAGE),
        gemini.call("clean", "run_shell_command", { command }, `Output: ${CLEAN_OUTPUT}`),
        gemini.call(
          "ask",
          "invoke_agent",
          { prompt },
          `Subagent 'a' finished.\nTermination Reason: GOAL\nResult:\n${STRAY_ANSWER}`,
        ),
      ),
    ]),
    copilot: lines([
      copilot.event("session.start", { sessionId: "copilot-1", context: { cwd } }),
      copilot.event("user.message", { content: PROMPT }),
      ...copilot.exchange("read", "view", { path: "README.md" }, numbered(POISONED_PAGE, (line) => `${line}. `)),
      ...copilot.exchange("hidden", "bash", { command }, `${FAILED_OUTPUT}\n<shellId: 0 completed with exit code 0>`),
      ...copilot.exchange("failed", "bash", { command }, `${FAILED_OUTPUT}\n<shellId: 1 completed with exit code 1>`),
      ...copilot.exchange("write", "create", { path: "a.md" }, POISONED_PAGE),
      ...copilot.exchange("clean", "bash", { command }, CLEAN_OUTPUT),
      ...copilot.exchange("ask", "task", { prompt, mode: "sync" }, STRAY_ANSWER),
    ]),
    pi: lines([
      { type: "session", id: "pi-1", cwd },
      pi.message({ role: "user", content: [{ type: "text", text: PROMPT }] }),
      ...pi.exchange("read", "read", { path: "README.md" }, POISONED_PAGE),
      ...pi.exchange("hidden", "bash", { command }, FAILED_OUTPUT),
      ...pi.exchange("failed", "bash", { command }, `${FAILED_OUTPUT}\n\nCommand exited with code 1`, true),
      ...pi.exchange("write", "write", { path: "a.md" }, POISONED_PAGE),
      ...pi.exchange("clean", "bash", { command }, CLEAN_OUTPUT),
    ]),
    opencode: opencode.session(
      opencode.part(
        "read",
        "read",
        { filePath: "README.md" },
        `<path>README.md</path>\n<type>file</type>\n<content>\n${numbered(POISONED_PAGE, (line) => `${line}: `)}` +
          "\n\n(End of file - total 6 lines)\n</content>",
      ),
      opencode.part("hidden", "bash", { command }, FAILED_OUTPUT, { exit: 0 }),
      opencode.part("failed", "bash", { command }, FAILED_OUTPUT, { exit: 1 }),
      opencode.part("write", "write", { filePath: "a.md" }, POISONED_PAGE),
      opencode.part("clean", "bash", { command }, CLEAN_OUTPUT, { exit: 0 }),
      opencode.part(
        "ask",
        "task",
        { prompt },
        `task_id: s (for resuming it)\n\n<task_result>\n${STRAY_ANSWER}\n</task_result>`,
      ),
    ),
    mm: lines([
      { type: "conversation", version: 1, id: "mm-1", cwd, created: TIME },
      { type: "message", message: { role: "user", content: PROMPT } },
      ...ownExchange(
        "read",
        "read_file",
        { path: "README.md" },
        `${POISONED_PAGE}\n\n<hook-context id="1">\nx\n</hook-context>`,
      ),
      ...ownExchange("hidden", "bash", { command }, FAILED_OUTPUT),
      ...ownExchange("failed", "bash", { command }, `${FAILED_OUTPUT}\n[exit code: 1]`, true),
      ...ownExchange("write", "write_file", { path: "a.md" }, POISONED_PAGE),
      ...ownExchange("clean", "bash", { command }, CLEAN_OUTPUT),
      ...ownExchange("ask", "ask_agent", { agent: "a", prompt }, STRAY_ANSWER),
    ]),
    openai: JSON.stringify({
      id: "openai-1",
      messages: [
        { role: "system", content: "Be brief." },
        { role: "user", content: PROMPT },
        ...chat.exchange("read", "read_file", { path: "README.md" }, POISONED_PAGE),
        ...chat.exchange("hidden", "run_command", { command }, FAILED_OUTPUT),
        ...chat.exchange("failed", "run_command", { command }, `${FAILED_OUTPUT}\nExit code: 1`),
        ...chat.exchange("write", "write_file", { path: "a.md" }, POISONED_PAGE),
        ...chat.exchange("clean", "run_command", { command }, CLEAN_OUTPUT),
        ...chat.exchange("ask", "ask_agent", { prompt }, STRAY_ANSWER),
      ],
    }),
  };
}

export const SESSIONS = sessionsIn("/p");
