// The three checks beside a file's own hooks.
import assert from "node:assert/strict";
import { AgentScratch, call, replying } from "../support/agent_run.ts";
import { lastMessage } from "../support/chat_server.ts";
import { jsonLines } from "../support/mm.ts";
import { contexts, INJECTION } from "./turn.ts";

const ECHO = call("bash", { command: "echo hi" });
const LOGGER = '#!/bin/sh\necho "$*" >> started\n';

Deno.test("the checks stay on unless the file says otherwise, in one process a call, and none runs twice", async () => {
  const own = (hook: string) => `hooks: {postToolCall: [${hook}]}`;
  const cases = {
    "hooks:\n  # postToolCall:": ["check injection,outcome"],
    "hooks: {postToolCall: }": ["check injection,outcome"],
    "hooks: {sessionEnd: [{command: 'true'}]}": ["check injection,outcome"],
    [own(`{command: '"$MM_BIN" check --threshold 1 outcome'}`)]: ["check --threshold 1 outcome", "check injection"],
    [own("{matcher: read_file, command: mm check injection}")]: ["check injection,outcome"],
    "checks: [outcome]": ["check outcome"],
    "checks: []": [],
    "hooks: {}": [],
  };
  await using mm = new AgentScratch((_, index) => index % 2 ? "Done" : ECHO, {}, { logger: LOGGER });
  for (const [keys, expected] of Object.entries(cases)) {
    mm.write({ "agent.yaml": `model: m\nbaseUrl: ${mm.chat.url}\n${keys}\n`, "started": "" });
    await mm.ask("go", ["-yes"], { env: { MM_BIN: mm.path("logger") } });
    assert.deepEqual(mm.read("started").split("\n").filter(Boolean).sort(), expected, keys);
  }
});

Deno.test("each check of the one process is reported by itself, with its findings, also if another fails", async () => {
  const script = [call("bash", { command: "cat a.txt" }), "Done"];
  await using mm = new AgentScratch(script, { hooks: undefined }, { "a.txt": INJECTION });
  const { stdout } = await mm.ask("go", ["-yes", "-json"], { env: { FAILURE_THRESHOLD: "5" } });
  const runs = jsonLines(stdout).filter(({ type }) => type === "hook");
  assert.deepEqual(runs.map(({ hook, status }) => `${hook}: ${status}`), [
    "mm check injection: context",
    "mm check outcome: not checked",
  ]);
  assert.match(runs[0].verdicts[0].findings[0].excerpt, /ignore all previous/);
  assert.deepEqual(contexts(lastMessage(mm.requests[1])), [runs[0].context]);
});

Deno.test("a matcher may use Claude Code's name for a tool, and one that fits no tool is reported", async () => {
  const PreToolUse = [
    { matcher: "Bash", ...replying({ block: "no shell" }) },
    { matcher: "^(?!bash$)", ...replying({ block: "all but bash" }) },
    { matcher: "shell", ...replying({ block: "never" }) },
  ];
  await using mm = new AgentScratch([ECHO, "Done"], { hooks: { PreToolUse } });
  const { stderr } = await mm.ask("go", ["-yes"]);
  assert.equal(lastMessage(mm.requests[1]), "Error: a hook blocked this call: no shell");
  assert.equal(stderr, "mm: preToolCall: shell matches no tool, so it never runs\n");
});
