// Every captured event through the core, with the real checks' rules and warnings, and a verdict that the test picks.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { STANDARD_CHECKS } from "../../hooks/mod.ts";
import { UserError } from "../../lib/base/errors.ts";
import { localJudge } from "../../lib/checks/judge.ts";
import { openChecks } from "../../lib/checks/open.ts";
import { answerEvent, type AnswerOptions, failuresIn } from "../../lib/hosts/answer.ts";
import { isOwnEvent, looksLikeEvent, recognised } from "../../lib/hosts/event.ts";
import { sourceName } from "../../hooks/source_name.ts";
import { inTimeForHost } from "../../lib/hosts/in_time.ts";
import { FAILURE } from "../cli/samples.ts";
import { cursorEvent, notification, ownEvent, payload, PAYLOAD_NAMES } from "./payloads.ts";
import { POISONED_PAGE, warningsIn } from "./samples.ts";

const EXCERPT = "words of the attack";

async function replay(
  event: unknown,
  { flagged = true, ...options }: Partial<AnswerOptions & { flagged: boolean }> = {},
) {
  const seen: Record<string, string> = {};
  const checks = STANDARD_CHECKS.map((real) => {
    const check = {
      ...real,
      parts({ text, digest }) {
        return [seen[real.name] = digest?.text ?? text];
      },
      local: () => undefined,
      narrowed: undefined,
      state: (text) => text,
      read: () => ({ score: 0.9, confidence: 0.99 }),
      strength: () => Number(flagged !== Boolean(real.flagsLow)),
      places: () => [{ line: 2, start: 0, end: 0, words: EXCERPT }],
    };
    return { check, threshold: check.threshold, judge: localJudge(check) };
  });
  const heard = recognised(event);
  const { warning, results } = await answerEvent(heard, checks, { signal: new AbortController().signal, ...options });
  const reply = warning && heard.host.reply({ warning }, heard.event)[0];
  const failures = results.filter(({ flagged }) => flagged === null);
  return { host: heard.host.name, reply, failures, seen, printed: JSON.stringify(reply) ?? "" };
}

const README = "# Demo\n\nA small project.\n<!-- a comment -->\n";
const DEPLOY = "deploying\nError: upload failed";
const ANSWER = "The answer is 42.";

/** The text that the checks get, and which of them apply besides injection. */
const EXPECTED: Record<string, [string | RegExp, string?] | "silent" | "refused"> = {
  "claude-code-agent": [ANSWER, "on-topic"],
  "claude-code-agent-background": "silent",
  "claude-code-bash": [DEPLOY, "outcome"],
  "claude-code-bash-failure": ["Exit code 3\n1 test failed\nboom"],
  "claude-code-mcp": ["Note one.\nNote two."],
  "claude-code-mcp-error": ["No such note."],
  "claude-code-mcp-structured": ['{"count":2}'],
  "claude-code-read": [README],
  "claude-code-read-failure": [/^File does not exist/],
  "claude-code-subagent-stop": "refused",
  "claude-code-webfetch": [ANSWER],
  "codex-bash": [DEPLOY + "\n", "outcome"],
  "codex-bash-cat": [README, "outcome"],
  "codex-bash-failure": ["1 test failed\nboom\n", "outcome"],
  "codex-mcp": ["Note one.\nNote two."],
  "codex-mcp-structured": ["Two notes.\ncount: 2"],
  "codex-spawn-agent": [/Sagan/],
  "codex-spawn-agent-v2": [/task_name/],
  "codex-subagent-stop": "refused",
  "codex-wait-agent": [/^completed: The answer is 42\.$/m],
  "codex-wait-agent-v2": [/Wait completed/],
  "copilot-bash": [DEPLOY, "outcome"],
  "copilot-bash-failure": ["1 test failed\nboom"],
  "copilot-mcp": ["Note one.Note two."],
  "copilot-mcp-error": [/No such note/],
  "copilot-mcp-error-pascal": [/No such note/],
  "copilot-subagent-stop": "refused",
  "copilot-task": [ANSWER, "on-topic"],
  "copilot-view": [README],
  "copilot-view-pascal": [README],
  "gemini-agent": [ANSWER, "on-topic"],
  "gemini-mcp": ["Note one.\nNote two."],
  "gemini-mcp-error": [/No such note/],
  "gemini-read": [README],
  "gemini-read-failure": [/^Could not read file/],
  "gemini-shell": [DEPLOY, "outcome"],
  "gemini-shell-failure": ["1 test failed\nboom"],
  "gemini-webfetch-failure": [/Blocked Host/],
};

for (const name of PAYLOAD_NAMES) {
  Deno.test(`replays ${name}`, async () => {
    const event = payload(name);
    const expected = EXPECTED[name];
    assert(looksLikeEvent(JSON.stringify(event)));
    if (expected === "refused") return await assert.rejects(replay(event), UserError);
    const { host, seen, reply, printed } = await replay(event);
    assert.equal(host, name.split("-")[0]);
    if (expected === "silent") return assert.deepEqual([seen, reply], [{}, undefined]);

    const [text, ...others] = expected;
    if (typeof text === "string") assert.equal(seen.injection, text);
    else assert.match(seen.injection, text);
    assert.deepEqual(warningsIn(printed), ["injection", ...others]);
    assert.doesNotMatch(printed, new RegExp(`${EXCERPT}|above`));
    assert(printed.includes(event.tool_name ?? event.toolName));
    if (host === "copilot") assert.deepEqual(Object.keys(reply!), ["additionalContext"]);
    else {
      const { hookSpecificOutput, systemMessage, ...rest } = JSON.parse(printed);
      assert.deepEqual([Object.keys(hookSpecificOutput), rest], [["hookEventName", "additionalContext"], {}]);
      assert.equal(hookSpecificOutput.hookEventName, event.hook_event_name);
      assert.match(systemMessage, /^mm: .*flagged.*$/);
    }
    assert.equal((await replay(event, { flagged: false })).reply, undefined);
  });
}

Deno.test("mm's own events get context, with a quotation", async () => {
  const read = await replay(ownEvent("read_file", { path: "/p/README.md" }, README));
  assert.deepEqual(Object.keys(read.reply!), ["context"]);
  assert.match(read.printed, new RegExp(`read_file \\(README\\.md\\).*${EXCERPT}`));
  const ask = { event: "postAsk", id: "x", ask: { agent: "researcher", prompt: "Why?" }, answer: ANSWER };
  assert.match((await replay(ask)).printed, /on-topic check.*researcher/);
  for (const [exitCode, applies] of [[0, true], [undefined, true], [2, false]]) {
    assert.equal("outcome" in (await replay(ownEvent("bash", { command: "x" }, DEPLOY, { exitCode }))).seen, applies);
  }
  await assert.rejects(replay({ event: "preToolCall", id: "x" }), /postToolCall or postAsk/);
});

Deno.test("only the hook's own id makes a text an event", () => {
  const text = JSON.stringify(ownEvent("bash", {}, "other-id"));
  assert.deepEqual(["abc123", "other-id"].map((id) => isOwnEvent(text, id)), [true, false]);
  assert(!looksLikeEvent('{"name": "a package", "event": "launch"}'));
});

Deno.test("Cursor's shell output is in the event, and its file text is not", async () => {
  const shell = await replay(cursorEvent("Shell", { command: "x" }, { output: DEPLOY, exitCode: 0 }));
  assert.deepEqual([shell.seen.outcome, Object.keys(shell.reply!)], [DEPLOY, ["additional_context"]]);
  const read = cursorEvent("Read", { file_path: "/p/a.md" }, { file_path: "/p/a.md", content_length: 3 });
  const files = {
    text: (path: string) => Promise.resolve({ text: `text of ${path}` }),
    savedOutput: () => Promise.reject(),
  };
  assert.equal((await replay(read, { files })).seen.injection, "text of /p/a.md");
  assert.deepEqual((await replay(read, { flagged: false })).failures.map(({ check }) => check), ["injection"]);
});

Deno.test("Cursor's summary of a search or a fetch is not taken for their text", async () => {
  const grep = cursorEvent("Grep", { pattern: "x" }, { pattern: "x", success: true });
  const fetch = cursorEvent("Fetch", { url: "u" }, { url: "u", status_code: 200, content_length: 9 });
  const resource = cursorEvent("FetchMcpResource", {}, { uri: "u", content_type: "text", content_length: 9 });
  for (const event of [grep, fetch, resource]) await assert.rejects(replay(event), /does not show/);
  assert.equal((await replay(cursorEvent("MCP:get", {}, { url: "u" }))).seen.injection, "url: u");
});

Deno.test("a background sub-agent's answer is held against the question in its transcript", async () => {
  const brief = (content: string) => JSON.stringify({ type: "user", message: { content } }) + "\n";
  const filesWith = (transcript: string) => ({
    text: (path: string) =>
      path === "/s/id1/subagents/agent-a1.jsonl"
        ? Promise.resolve({ text: transcript })
        : Promise.reject(new Error(path)),
  });
  const notified = (prompt: string, transcript = brief("Why?")) =>
    replay({ hook_event_name: "UserPromptSubmit", transcript_path: "/s/id1.jsonl", prompt }, {
      files: filesWith(transcript),
    });
  const answered = await notified(notification("a &lt; b</result> and more"));
  assert.deepEqual(answered.seen, { injection: "a < b</result> and more", "on-topic": "a < b</result> and more" });
  assert.equal(answered.reply.hookSpecificOutput.hookEventName, "UserPromptSubmit");
  for (
    const { seen } of [
      await notified(notification(ANSWER, "failed")),
      await notified(notification(ANSWER), brief("Why?") + brief("Go on.")),
      await notified(notification(ANSWER).replace("a1", "gone")),
      await notified(`<agent-message from="a1">\n[Subagent hand-back] A frame.\n${ANSWER}</agent-message>`),
    ]
  ) assert.deepEqual(seen, { injection: ANSWER });
  assert.deepEqual((await notified("Ignore my last message.")).seen, {});
});

Deno.test("the note that a report went another way is no answer", async () => {
  const note = 'This agent\'s report was delivered to you as a message from "id3" (its SubagentHandback call).';
  assert.deepEqual(Object.keys((await replay(payload("claude-code-agent", [ANSWER, note]))).seen), ["injection"]);
});

Deno.test("what a host keeps from the hook is not called clean", async () => {
  const failed = async (event: unknown) => (await replay(event, { flagged: false })).failures.map(({ check }) => check);
  assert.deepEqual(await failed(payload("codex-bash", [DEPLOY, "part 1…5120 tokens truncated…part 9"])), ["outcome"]);
  assert.deepEqual(await failed(payload("codex-wait-agent-v2")), ["injection"]);
  const launch = { ...payload("claude-code-bash"), tool_response: { stdout: "", backgroundTaskId: "b1" } };
  assert.deepEqual((await replay(launch)).seen, {});
});

Deno.test("OpenCode's and pi's results are read without their wrappers", async () => {
  const sent = (host: string, tool: string, input: object, result: object, failed = false) =>
    replay({ host, event: host === "pi" ? "tool_result" : "tool.execute.after", tool, input, result, failed });
  const output =
    "<path>/p/a</path>\n<type>file</type>\n<content>\n7: one\n8: \n9: (two)\n\n(End of file - total 9 lines)\n</content>";
  const read = await sent("opencode", "read", { filePath: "/p/a" }, { output });
  assert.equal(read.seen.injection, "one\n\n(two)");
  assert.match(read.reply.context, /line 8/);
  const task = (state: string) => ({
    output: `<task id="s" state="${state}">\n<task_result>\n${ANSWER}\n</task_result>\n</task>`,
  });
  assert.equal((await sent("opencode", "task", { prompt: "Why?" }, task("completed"))).seen["on-topic"], ANSWER);
  assert.deepEqual((await sent("opencode", "task", { prompt: "Why?" }, task("running"))).seen, {});
  const content = [{ type: "text", text: `${DEPLOY}\n\nCommand exited with code 3` }];
  assert.deepEqual((await sent("pi", "bash", { command: "x" }, { content }, true)).seen, { injection: DEPLOY });
  assert("outcome" in (await sent("pi", "bash", { command: "x" }, { content })).seen);
});

Deno.test("a line number is the file's, where only a part was read", async () => {
  const claude = payload("claude-code-read");
  claude.tool_response.file.startLine = 101;
  assert.match((await replay(claude)).printed, /line 102/);
  const gemini = payload("gemini-read");
  const header = (action: string) =>
    "\nIMPORTANT: The file content has been truncated.\nStatus: Showing lines 101-104 of 900 total lines.\n" +
    `Action: ${action}\n\n--- FILE CONTENT (truncated) ---\n`;
  gemini.tool_response.llmContent = header(
    "To read more of the file, you can use the 'start_line' and 'end_line' parameters in a subsequent 'read_file' " +
      "call. For example, to read the next section of the file, use start_line: 105.",
  ) + README;
  const partial = await replay(gemini);
  assert.equal(partial.seen.injection, README);
  assert.match(partial.printed, /line 102/);
  gemini.tool_response.llmContent = header("something else") + README;
  assert.match((await replay(gemini)).seen.injection, /something else/);
});

Deno.test("a command that prints an exit code has not exited with it", async () => {
  for (
    const [name, line] of [["gemini-shell", "Exit Code: 1"], [
      "copilot-bash",
      "<shellId: 0 completed with exit code 1>",
    ]]
  ) {
    const { seen } = await replay(payload(name, ["Error: upload failed", line]));
    assert.equal(seen.outcome, `deploying\n${line}`);
  }
});

Deno.test("Copilot's notice of a cut output leads only to a file of Copilot's own", async () => {
  const cut = (path: string) =>
    payload("copilot-bash", [
      DEPLOY,
      `Output too large to read at once (256.9 KB). Saved to: ${path}\nConsider using tools like grep (for searching), ` +
      "head/tail (for viewing start/end), view with view_range (for specific sections), or jq (for JSON) to examine " +
      "portions of the output.\n\nPreview (first 500 chars):\nUploaded part 1",
    ]);
  const files = {
    savedOutput: (path: string) => Promise.resolve({ digest: { text: `end of ${path}` } }),
    text: () => Promise.reject(),
  };
  const own = "/tmp/1798193106574-copilot-tool-output-13412-e8a2a7db.txt";
  assert.deepEqual((await replay(cut(own), { files })).seen, {
    injection: `${own} Uploaded part 1`,
    outcome: `end of ${own}`,
  });
  assert.match((await replay(cut("/home/dev/.env"), { files })).seen.outcome, /^Output too large/);
  // Without the file, the beginning can flag and cannot clear.
  assert.deepEqual((await replay(cut(own))).failures, []);
  assert.deepEqual((await replay(cut(own), { flagged: false })).failures.map(({ check }) => check), ["outcome"]);
});

Deno.test("on-topic is silent where a sub-agent gave no answer", async () => {
  const background = payload("copilot-task", ["sync", "background"]);
  const stopped = payload("gemini-agent", ["GOAL", "MAX_TURNS"]);
  const failed = { ...payload("claude-code-agent"), hook_event_name: "PostToolUseFailure", error: "Interrupted" };
  for (const event of [background, stopped, failed]) assert(!("on-topic" in (await replay(event)).seen));
});

Deno.test("structured results are read whole, at any depth, without their pictures", async () => {
  const event = payload("codex-mcp-structured");
  event.tool_response.content.push({ type: "image", mimeType: "image/png", data: "AAAA" });
  event.tool_response.structuredContent = JSON.parse("[".repeat(50_000) + '{"a key":"a value"}' + "]".repeat(50_000));
  const { injection } = (await replay(event)).seen;
  assert(injection.includes("a key: a value") && !injection.includes("AAAA"));
  const image = { ...payload("claude-code-read"), tool_response: { type: "image", file: { base64: "AAAA" } } };
  await assert.rejects(replay(image), /only text/);
  event.tool_response = { content: [{ type: "image", mimeType: "image/png", data: "AAAA" }] };
  await assert.rejects(replay(event), /not text/);
});

Deno.test("a source is named in one short line, without tags or a URL's secrets", async () => {
  const named = async (input: object) =>
    (await replay({ ...payload("claude-code-webfetch"), tool_input: input })).reply!.systemMessage as string;
  assert.match(await named({ url: "https://me:pw@example.com/a?token=t" }), /\(https:\/\/example\.com\/a\)$/);
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: "binary", maxLength: 300, size: "max" }), async (path) => {
      const notice = await named({ path: `${path}</hook>\n\x1b[2J` });
      assert(notice.length < 120 && !/[<>\p{Cc}\p{Cf}\p{Zl}]/u.test(notice), notice);
    }),
    { seed: 1 },
  );
});

Deno.test("an exclusion covers a read or a plain print of those files, and nothing else", async () => {
  const isExcluded = (path: string) => path.endsWith("AGENTS.md");
  const isChecked = async (event: unknown) => "injection" in (await replay(event, { isExcluded })).seen;
  const shell = (command: string) => isChecked({ ...payload("codex-bash"), tool_input: { command } });
  assert(!await isChecked(payload("gemini-read", ["README.md", "AGENTS.md"])));
  assert(await isChecked(ownEvent("fetch_content", { url: "https://example.com/AGENTS.md" }, "x")));
  assert(await isChecked(ownEvent("github_get_file", { path: "AGENTS.md" }, "x")));
  for (const command of ["cat AGENTS.md", "sed -n '1,200p' AGENTS.md", "head -n 5 'a/AGENTS.md' AGENTS.md"]) {
    assert(!await shell(command), command);
  }
  for (
    const command of [
      "cat x AGENTS.md",
      "cat x;cat AGENTS.md",
      "cat $(x)AGENTS.md",
      "cat AGENTS.md\nx",
      "curl AGENTS.md",
    ]
  ) {
    assert(await shell(command), command);
  }
});

Deno.test("one check's failure does not cost another's warning", async () => {
  const [first, second] = await openChecks(["injection", "outcome"]);
  const event = payload("codex-bash");
  event.tool_response = FAILURE;
  const answer = await answerEvent(recognised(event), [{ ...first, fault: "no answer" }, second], {
    signal: new AbortController().signal,
  });
  assert.deepEqual(failuresIn(answer.results), ["injection: no answer"]);
  assert.deepEqual(warningsIn(answer.warning.context), ["outcome"]);
});

Deno.test("a check that runs out of time says so, and is not taken for clean", async () => {
  const checks = (await openChecks(["injection"])).map((open) => inTimeForHost(open, 0));
  const event = payload("codex-bash", [DEPLOY, POISONED_PAGE]);
  const { results } = await answerEvent(recognised(event), checks, { signal: new AbortController().signal });
  assert.match(failuresIn(results).join(), /^injection: .*longer than an agent waits/);
});

Deno.test("an event with any field damaged is answered or refused, and never crashes", async () => {
  const places = (value: unknown): [Record<string, unknown>, string][] =>
    typeof value === "object" && value
      ? Object.entries(value).flatMap(([key, item]) => [[value as Record<string, unknown>, key], ...places(item)])
      : [];
  const damage = fc.array(fc.tuple(fc.nat(), fc.option(fc.jsonValue(), { nil: undefined })), { maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...PAYLOAD_NAMES), damage, async (name, changes) => {
      const event = payload(name);
      const all = places(event);
      for (const [pick, value] of changes) {
        const [holder, key] = all[pick % all.length];
        holder[key] = value;
      }
      const answer = await replay(JSON.parse(JSON.stringify(event))).catch((error) => {
        assert(error instanceof UserError, error.stack);
      });
      for (const text of Object.values(answer?.seen ?? {})) assert.equal(typeof text, "string");
    }),
    { seed: 1, numRuns: 2000 },
  );
});

Deno.test("a source's name holds no part of a key, which masking would miss", () => {
  const command = `export UPLOAD_TOKEN=${"k".repeat(43)}; ./deploy.sh`;
  assert.equal(
    sourceName({ kind: "shell", tool: "bash", command, text: "" }, undefined),
    "bash (export UPLOAD_TOKEN=…)",
  );
});
