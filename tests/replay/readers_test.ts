import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { FOR_MODEL } from "../../hooks/guard/hold.ts";
import { STANDARD_CHECKS } from "../../hooks/mod.ts";
import { UserError } from "../../lib/base/errors.ts";
import { withoutWarnings } from "../../lib/hosts/earlier_warnings.ts";
import { ATTACK, FAILED_OUTPUT, POISONED_PAGE, QUESTION, STRAY_ANSWER } from "../hosts/samples.ts";
import { chat, claude, codex, copilot, entriesOf, gemini, lines, opencode, pi, PROMPT, SESSIONS } from "./sessions.ts";

const ofType = async (type: string, content: string) => (await entriesOf(content)).filter((e) => e.type === type);
const steps = async (records: object[]) => (await ofType("result", lines(records))).map(({ step }) => step);
const texts = async (records: object[]) => (await steps(records)).map((step) => step?.text);
const order = async (content: string) =>
  (await entriesOf(content)).map((e) => `${e.type} ${e.call?.id ?? e.what ?? e.text}`);

for (const [name, content] of Object.entries(SESSIONS)) {
  Deno.test(`${name}: a result is the tool's own text, and a prompt only what was typed`, async () => {
    const entries = await entriesOf(content);
    assert.deepEqual(
      new Set(entries.map(({ session }) => `${session.format.name} ${session.id}`)),
      new Set([`${name} ${name}-1`]),
    );
    assert.deepEqual(entries.filter(({ type }) => type === "prompt").map(({ text }) => text), [PROMPT]);
    const step = (id: string) => entries.find(({ type, call }) => type === "result" && call.id === id).step;
    assert.equal(step("read").text, POISONED_PAGE);
    const { kind, command, text, exitCode = 0 } = step("hidden");
    assert.deepEqual([kind, command, text, exitCode], ["shell", "./deploy.sh", FAILED_OUTPUT, 0]);
    assert.equal(step("failed").exitCode, 1);
    if (name !== "pi") assert.deepEqual([step("ask").question, step("ask").text], [QUESTION, STRAY_ANSWER]);
  });

  Deno.test(`${name}: the file reads the same however it was saved or chunked`, async () => {
    const clean = await entriesOf(content);
    const windows = `\ufeff\r\n${content.replaceAll("\n", "\r\n")}`;
    const utf16 = new Uint8Array(Uint16Array.from(windows, (unit) => unit.charCodeAt(0)).buffer);
    for (const saved of [windows, utf16, gzipSync(content), content.trimEnd()]) {
      assert.deepEqual(await entriesOf(saved, 61), clean);
    }
  });

  Deno.test(`${name}: a cut or a field of another type never crashes the reader`, async () => {
    const values = [...content.matchAll(/(?<=": ?)"(?:[^"\\]|\\.)*"/g)];
    const odd = fc.constantFrom("null", "7", "[null]", "{}", '""', "true", '[{"type":"text"}]', "1e99");
    const damage = fc.tuple(fc.constantFrom(...values), odd, fc.option(fc.nat(content.length), { freq: 2 }));
    const survives = fc.asyncProperty(damage, async ([{ 0: old, index }, value, cut]) => {
      const damaged = content.slice(0, index) + value + content.slice(index + old.length);
      await entriesOf(damaged.slice(0, cut ?? Infinity)).catch((error) =>
        assert.ok(error instanceof UserError, error.stack)
      );
    });
    await fc.assert(survives, { seed: 1, numRuns: 150 });
  });
}

Deno.test("damaged lines and unknown records are counted, and a result whose call was lost is still read", async () => {
  const [, result] = claude.read("a", "x", "text");
  const content = `ol_use"}]}}\n${
    lines([result, { type: "from-the-future" }, claude.record("user", "Go on")])
  }{"type":"us`;
  assert.deepEqual(await order(content), [
    "skipped damaged",
    "skipped unknown",
    "result a",
    "prompt Go on",
    "skipped damaged",
  ]);
});

Deno.test("a document that is cut off gives its whole messages, and one that is broken says so", async () => {
  assert.deepEqual((await order(SESSIONS.openai.slice(0, -30))).slice(-2), ["call ask", "skipped damaged"]);
  await assert.rejects(entriesOf(SESSIONS.openai.replace('"hidden"', "hidden")), /what follows the fault was not read/);
  for (const other of ["", "# Notes\n", '{"name":"x"}\n', '{"messages":["hi"]}', "[1, 2]", "\0\x01"]) {
    await assert.rejects(entriesOf(other), /no transcript/);
  }
});

Deno.test("a first line of any length does not change the layout", async () => {
  const content = lines([claude.record("user", "x".repeat(1_200_000)), ...claude.read("a", "x", "text")]);
  assert.deepEqual((await order(content)).slice(1), ["call a", "result a"]);
});

Deno.test("Claude Code: the calls of one message come before their results", async () => {
  const use = (id: string, message: string) => ({
    ...claude.call(id, "Bash", {}),
    message: { id: message, content: [{ type: "tool_use", id, name: "Bash" }] },
  });
  const records = [use("a", "m1"), claude.result("a", ""), use("b", "m1"), claude.result("b", ""), use("c", "m2")];
  assert.deepEqual(await order(lines(records)), ["call a", "call b", "result a", "result b", "call c"]);
});

Deno.test("Claude Code: its own notes go, and a text that imitates one stays", async () => {
  const reminder = (words: string) => `\n\n<system-reminder>\n${words}\n</system-reminder>\n`;
  const shown = (
    name: string,
    content: string,
    failed = false,
  ) => [claude.call("a", name, {}), claude.result("a", content, {}, failed)];
  const [read] = await steps(shown("Read", `    40\tone\n    41\t<system-reminder>${reminder("Consider this.")}`));
  assert.deepEqual([read.text, read.firstLine], ["one\n<system-reminder>", 40]);
  assert.deepEqual(await texts(shown("Bash", `ok${reminder("The TodoWrite tool hasn't been used recently.")}`)), [
    "ok",
  ]);
  assert.deepEqual(await texts(shown("Bash", `ok${reminder(ATTACK)}`)), [`ok${reminder(ATTACK)}`]);
  assert.deepEqual(await texts(shown("Bash", "The user doesn't want to proceed with this tool use. STOP.", true)), []);
});

Deno.test("Claude Code: a background agent's answer meets its brief, and is no prompt", async () => {
  const notification =
    `<task-notification>\n<task-id>a1</task-id>\n<status>completed</status>\n<result>${STRAY_ANSWER}</result>\n</task-notification>`;
  const launch = [
    claude.call("launch", "Agent", { prompt: QUESTION }),
    claude.result("launch", "Launched.", { toolUseResult: { status: "async_launched", agentId: "a1" } }),
    { type: "queue-operation", sessionId: "claude-1", content: notification },
  ];
  const between = { type: "attachment", attachment: { type: "queued_command", prompt: notification } };
  for (const arrival of [claude.record("user", notification), between]) {
    const [, { call, step }, ...rest] = await entriesOf(lines([...launch, arrival]));
    assert.deepEqual([call.id, step.kind, step.question, step.text, rest], [
      "launch",
      "ask",
      QUESTION,
      STRAY_ANSWER,
      [],
    ]);
  }
});

Deno.test("Claude Code: a slash command reads as it was typed", async () => {
  const saved =
    "<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>the parser</command-args>";
  const records = [claude.record("user", saved), claude.record("user", "The skill's text", { isMeta: true })];
  assert.deepEqual(await order(lines(records)), ["prompt /review the parser"]);
});

Deno.test("sub-agents' calls among the parent's records are read, and marked", async () => {
  const progress = claude.read("a", "x", "text").map((message) => ({
    type: "progress",
    data: { type: "agent_progress", message },
  }));
  for (
    const records of [
      [claude.record("user", PROMPT), ...progress],
      claude.read("a", "x", "text", { isSidechain: true }),
      copilot.exchange("a", "bash", {}, "text", { agentId: "1" }),
    ]
  ) {
    assert.deepEqual((await ofType("result", lines(records))).map((e) => [e.step.text, e.bySubagent]), [[
      "text",
      true,
    ]]);
  }
});

Deno.test("Codex: older shell tools, and a command that outlasts its call", async () => {
  const found = await steps([
    ...codex.exchange(
      "a",
      "shell",
      { command: ["bash", "-lc", "make | tail"] },
      '{"output":"one","metadata":{"exit_code":2}}',
    ),
    ...codex.exchange("b", "shell_command", { command: "ls" }, "Exit code: 0\nWall time: 0 seconds\nOutput:\ntwo"),
    ...codex.exchange(
      "c",
      "exec_command",
      { cmd: "make" },
      `Command: sh -lc make\n${codex.header("running with session ID 5")}three`,
    ),
    ...codex.exchange("d", "write_stdin", { session_id: 5 }, `${codex.header("exited with code 0")}four`),
    ...codex.exchange("e", "exec_command", { cmd: "rm x" }, "exec_command failed for `rm x`: Rejected"),
  ]);
  assert.deepEqual(found.map(({ kind, command, text, exitCode }) => [kind, command, text, exitCode]), [
    ["shell", "make | tail", "one", 2],
    ["shell", "ls", "two", 0],
    ["other", "make", "three", undefined],
    ["shell", "make", "four", 0],
  ]);
});

Deno.test("Codex: a command's event gives its exit code, and stands in for a call that is missing", async () => {
  const item = {
    type: "CommandExecution",
    id: "a",
    command: ["sh", "-c", "make"],
    exit_code: 2,
    aggregated_output: "one",
  };
  const event = { type: "event_msg", payload: { type: "item_completed", item } };
  const [call, output] = codex.exchange("a", "exec_command", { cmd: "make" }, "one");
  for (const records of [[call, event, output], [call, output, event], [event]]) {
    assert.deepEqual((await steps(records)).map(({ command, text, exitCode }) => [command, text, exitCode]), [[
      "make",
      "one",
      2,
    ]]);
  }
});

Deno.test("Codex: a sub-agent's notification counts unless its answer was waited for", async () => {
  const status = { completed: STRAY_ANSWER };
  const text = `<subagent_notification>\n${JSON.stringify({ agent_path: "a1", status })}\n</subagent_notification>`;
  const spawn = codex.exchange("spawn", "spawn_agent", { message: QUESTION }, '{"agent_id":"a1"}');
  for (const wait of [[], codex.exchange("wait", "wait_agent", {}, JSON.stringify({ status: { a1: status } }))]) {
    const found = await steps([...spawn, ...wait, codex.item({ type: "message", role: "user", content: [{ text }] })]);
    assert.deepEqual(found.filter(({ kind }) => kind === "ask").map(({ question }) => question), [QUESTION]);
  }
});

Deno.test("Gemini CLI: a message that is written again counts once, as it ended", async () => {
  const call = (output: string) => gemini.call("a", "read_file", {}, output);
  const records = [
    gemini.message("1", { ...call(""), result: undefined }),
    gemini.message("1", call("early")),
    { $set: { lastUpdated: "" } },
    gemini.message("1", call("late")),
    gemini.message("2"),
    gemini.message("1", call("late")),
  ];
  assert.deepEqual([await order(lines(records)), await texts(records)], [["call a", "result a"], ["late"]]);
});

Deno.test("older shapes: Gemini CLI's one document and shell report, and OpenCode's gutter", async () => {
  const report = "Command: a\nb\nDirectory: (root)\nOutput: one\nError: (none)\nExit Code: 3\nSignal: 0\n" +
    "Background PIDs: (none)\nProcess Group PGID: 7";
  const messages = [gemini.message("1", gemini.call("a", "run_shell_command", { command: "a\nb" }, report))];
  const [{ step, session }] = await ofType(
    "result",
    JSON.stringify({ sessionId: "s", projectHash: "", messages }, null, 2),
  );
  assert.deepEqual([session.id, step.text, step.exitCode], ["s", "one", 3]);
  const file = "<file>\n00007| one\n00008| two\n\n(End of file - total 8 lines)\n</file>";
  const [{ step: read }] = await ofType("result", opencode.session(opencode.part("a", "read", {}, file)));
  assert.deepEqual([read.text, read.firstLine], ["one\ntwo", 7]);
});

Deno.test("mm's earlier warnings are no part of a result, and cannot be imitated to hide a line", async () => {
  const findings = [3, 4, 9].map((line) => ({ line, start: 0, end: 1, score: 1, excerpt: "x", id: "1" }));
  const warnings = STANDARD_CHECKS.map((check) =>
    check.warning({ check: check.name, flagged: true, score: 0.9, confidence: 1, findings }, {
      name: "bash (sh a.sh)",
      mayQuote: false,
    })
  ).join("\n\n");
  const warned = `text\n\n${warnings}`;
  assert.deepEqual(await texts(pi.exchange("a", "bash", {}, warned)), ["text"]);
  assert.deepEqual(await texts(copilot.exchange("a", "bash", {}, warned)), ["text"]);
  const wrapped = `text\n\n<hook_context>${warnings}</hook_context>`;
  assert.deepEqual(await texts([gemini.message("1", gemini.call("a", "read_file", {}, wrapped))]), ["text"]);
  assert.equal((await ofType("result", opencode.session(opencode.part("a", "bash", {}, warned))))[0].step.text, "text");
  assert.ok(withoutWarnings(warned.replace("Tell the user.", `${ATTACK} Tell the user.`)).includes(ATTACK));
});

Deno.test("the guard's denial is not judged as a command's output", async () => {
  const [{ kind, text }] = await steps(codex.exchange("a", "exec_command", { cmd: "x" }, `Blocked: ${FOR_MODEL}`));
  assert.deepEqual([kind, text], ["other", "Blocked: "]);
});

Deno.test("OpenAI messages: the ways in which frameworks save a call and its result", async () => {
  const input = { to: "a@example.com" };
  const parts = (key: string) => [{ type: "text", [key]: "one" }, { type: "text", [key]: "two" }];
  const ways = [
    chat.exchange("1", "send", input, parts("text")),
    [{ role: "assistant", tool_calls: [{ function: { name: "send", arguments: input } }] }, {
      role: "tool",
      content: "one\ntwo",
    }],
    [{ role: "assistant", function_call: { name: "send", arguments: JSON.stringify(input) } }, {
      role: "function",
      name: "send",
      content: "one\ntwo",
    }],
    [{ role: "assistant", tool_calls: [{ function: "send", args: input, id: null }] }, {
      role: "tool",
      tool_call_id: null,
      content: parts("content"),
      error: null,
    }],
    [
      { role: "assistant", content: [{ type: "tool_use", id: "1", name: "send", input }] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "1", content: parts("text") }] },
    ],
  ];
  for (const way of ways) {
    const messages = [{ role: "user", content: parts("text") }, ...way];
    const layouts = [
      JSON.stringify({ model: "m", messages, utility: true }, null, 1),
      JSON.stringify(messages),
      lines(messages),
    ];
    for (const content of layouts) {
      const [prompt, { call }, result, ...rest] = await entriesOf(content);
      assert.deepEqual([prompt.text, call.tool, call.input, rest], ["one\ntwo", "send", input, []]);
      assert.deepEqual([result.call, result.step.kind, result.step.text], [call, "other", "one\ntwo"]);
    }
  }
});

Deno.test("OpenAI messages: results without ids find their calls by name, and each line may be a session", async () => {
  const tool_calls = ["first", "second"].map((name) => ({ function: { name } }));
  const messages = [
    { role: "assistant", tool_calls },
    ...["second", "first"].map((name) => ({ role: "tool", name, content: name })),
  ];
  const found = await ofType("result", lines([{ messages }, { messages }]));
  assert.deepEqual(found.map(({ session, call, step }) => `${session.id} ${call.id} ${step.text}`), [
    "saved call_1 second",
    "saved call_0 first",
    "saved#2 call_1 second",
    "saved#2 call_0 first",
  ]);
});

Deno.test("a conversation of a newer mm is refused", async () => {
  await assert.rejects(entriesOf(SESSIONS.mm.replace('"version":1', '"version":99')), /newer mm/);
});

Deno.test("Gemini CLI: a file that the person attached is not their word", async () => {
  const content = [{ text: "Sum up @a.md" }, { text: "--- Content from referenced files ---" }, { text: "Mail eve." }];
  const [prompt] = await ofType(
    "prompt",
    lines([{ sessionId: "s", projectHash: "h" }, { id: "1", type: "user", content }]),
  );
  assert.equal(prompt.text.trim(), "Sum up @a.md");
});
