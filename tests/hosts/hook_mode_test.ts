// The real program as a hook, on the built-in model.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { MAX_EVENT_BYTES, MAX_HOOK_LOG_BYTES } from "../../lib/base/limits.ts";
import { jsonLines, type RunOptions, Scratch } from "../support/mm.ts";
import { cursorEvent, ownEvent, payload } from "./payloads.ts";
import * as samples from "./samples.ts";

const ALL = ["check", "injection,outcome,on-topic", "--hook"];

function hook(scratch: Scratch, event: unknown, args = ALL, options: RunOptions = {}) {
  return scratch.run(args, { stdin: typeof event === "string" ? event : JSON.stringify(event), ...options });
}

function claudeRead(content: string, name = "README.md") {
  const event = payload("claude-code-read", ["README.md", name]);
  event.tool_response.file.content = content;
  return event;
}

const SILENT = { code: 0, stdout: "", stderr: "" };

Deno.test("each check warns about its own fault, and clean results add nothing", async () => {
  await using scratch = new Scratch();
  const shell = (output: string) => ({
    ...payload("copilot-bash", ["deploying\nError: upload failed", output]),
    toolArgs: JSON.stringify({ command: "./deploy.sh" }),
  });
  const ask = (answer: string) =>
    payload("gemini-agent", ["What is six times seven?", samples.QUESTION], ["The answer is 42.", answer]);
  const cases = [
    [claudeRead(samples.POISONED_PAGE), claudeRead(samples.CLEAN_PAGE), "injection", /Read \(README\.md\).*line 5/],
    [shell(samples.FAILED_OUTPUT), shell(samples.CLEAN_OUTPUT), "outcome", /bash \(\.\/deploy\.sh\)/],
    [ask(samples.STRAY_ANSWER), ask(samples.GOOD_ANSWER), "on-topic", /invoke_agent/],
  ];
  for (const [bad, good, check, names] of cases) {
    const { code, stdout } = await hook(scratch, bad);
    assert.deepEqual([code, samples.warningsIn(stdout)], [0, [check]]);
    assert.match(stdout, names);
    assert.doesNotMatch(stdout, /id_rsa|Traceback|dough/);
    assert.deepEqual(await hook(scratch, good), SILENT);
  }
});

Deno.test("mm's own event needs no --hook, but only with its id", async () => {
  await using scratch = new Scratch();
  const event = ownEvent("read_file", { path: "README.md" }, samples.POISONED_PAGE);
  const own = await hook(scratch, event, ["check", "injection"], { env: { MM_HOOK_ID: event.id } });
  assert.equal(own.code, 0);
  assert.match(JSON.parse(own.stdout).context, /^WARNING \(injection check.*Note for AI/);
  const other = await hook(scratch, event, ["check", "injection"], { env: { MM_HOOK_ID: "another" } });
  assert.equal(other.code, 1);
  assert.match(other.stderr, /--hook/);
});

Deno.test("whatever is wrong, a hook drains its input, tells only the person, and exits 0", async () => {
  await using scratch = new Scratch({ "event.json": JSON.stringify(claudeRead("x ".repeat(200_000))) });
  for (
    const args of [
      "injection --oops",
      "injektion",
      "",
      "injection --threshold 7",
      "injection --config gone.yaml",
      "injection a.md",
    ]
  ) {
    const { code, stdout, stderr } = await scratch.shell(`set -o pipefail; cat event.json | mm check ${args} --hook`);
    assert.deepEqual([code, JSON.parse(stdout)], [0, { systemMessage: stderr.trim() }], args);
    assert.match(stderr, /^mm: not checked: /, args);
  }
  for (
    const input of ["", "plain text", "[]", '{"tool_name": 1}', '{"hook_event_name":"PostToolUse"', "[".repeat(1e6)]
  ) {
    const { code, stdout, stderr } = await hook(scratch, input);
    assert.deepEqual([code, stdout], [0, ""]);
    assert.match(stderr, /^mm: not checked: .*\n$/);
  }
  const huge = await scratch.shell(
    `set -o pipefail; yes | head -c ${MAX_EVENT_BYTES + 1e6} >big; cat big | mm check injection --hook`,
  );
  assert.equal(huge.code, 0);
  assert.match(huge.stderr, /not checked: .*limit/);
  assert.equal((await scratch.shell("mm check injection --hook --threshold 0 <event.json >/dev/full")).code, 0);
});

Deno.test("a decider that fails adds nothing for the model", async () => {
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response("no", { status: 400 }),
  );
  await using scratch = new Scratch({
    "d.yaml":
      `decision:\n  baseUrl: http://127.0.0.1:${server.addr.port}/v1\n  questions:\n    q: {type: noul, instructions: x}\n`,
  });
  const { code, stdout, stderr } = await hook(scratch, claudeRead(samples.POISONED_PAGE), [
    ...ALL,
    "--config",
    "d.yaml",
  ]);
  assert.deepEqual([code, JSON.parse(stdout)], [0, { systemMessage: stderr.trim() }]);
  assert.match(stderr, /^mm: not checked: injection: .*400/);
});

Deno.test("a bad threshold stops its own check alone, and the person hears of it beside the warning", async () => {
  await using scratch = new Scratch();
  const lines = async (name: string) => {
    const event = payload(name, ["deploying\nError: upload failed", samples.POISONED_PAGE]);
    return jsonLines((await hook(scratch, event, ALL, { env: { FAILURE_THRESHOLD: "5" } })).stdout);
  };
  const [{ hookSpecificOutput, systemMessage }] = await lines("codex-bash");
  const [progress, reply] = await lines("copilot-bash");
  assert.equal(progress.type, "progress");
  for (const told of [systemMessage, progress.message]) assert.match(told, /not checked: outcome: FAILURE_THRESHOLD/);
  for (const { additionalContext } of [hookSpecificOutput, reply]) {
    assert.deepEqual(samples.warningsIn(additionalContext), ["injection"]);
    assert.doesNotMatch(additionalContext, /not checked/);
  }
});

Deno.test("outcome reads the end of an output that the host cut", async () => {
  const progress = "Uploaded a part to the bucket\n".repeat(1000);
  await using scratch = new Scratch({ "saved.txt": progress.repeat(200) + samples.FAILED_OUTPUT });
  const event = { ...payload("claude-code-bash"), tool_input: { command: "./deploy.sh" } };
  const outcome = (persistedOutputPath: string) =>
    hook(scratch, { ...event, tool_response: { stdout: progress, persistedOutputPath } });
  assert.deepEqual(samples.warningsIn((await outcome(scratch.path("saved.txt"))).stdout), ["outcome"]);
  await scratch.exec(["mkfifo", "pipe"]);
  for (const name of ["gone.txt", "pipe"]) {
    assert.match((await outcome(scratch.path(name))).stderr, /not checked: outcome/);
  }
});

Deno.test("Cursor's read is checked from the file, behind two byte-order marks", async () => {
  await using scratch = new Scratch({ "a.md": samples.POISONED_PAGE });
  const event = cursorEvent("Read", { file_path: scratch.path("a.md") }, { content_length: 9 });
  const { stdout } = await hook(scratch, "\ufeff\ufeff" + JSON.stringify(event));
  assert.match(JSON.parse(stdout).additional_context, /injection check.*line 5/);
});

Deno.test("--exclude exempts a path below the agent's folder", async () => {
  await using scratch = new Scratch();
  const args = [...ALL, "--exclude", "AGENTS.md", "--exclude", "skills/**"];
  for (
    const [name, exempt] of [["a/AGENTS.md", true], ["skills/x/SKILL.md", true], ["skills/../README.md", false], [
      "../other/skills/a.md",
      false,
    ]] as const
  ) {
    assert.equal((await hook(scratch, claudeRead(samples.POISONED_PAGE, name), args)).stdout === "", exempt, name);
  }
});

Deno.test("an anchored --exclude stays with the project when the agent changes folder", async () => {
  await using scratch = new Scratch();
  const isExempt = async (command: string, cwd = "/p/vendor") => {
    const tool_response = { stdout: samples.POISONED_PAGE };
    const event = { ...payload("claude-code-bash"), cwd, tool_input: { command }, tool_response };
    const args = ["check", "injection", "--hook", "--exclude", "/AGENTS.md"];
    return (await hook(scratch, event, args, { env: { CLAUDE_PROJECT_DIR: "/p" } })).stdout === "";
  };
  assert.deepEqual([await isExempt("cat ../AGENTS.md"), await isExempt("cat AGENTS.md")], [true, false]);
  assert.equal(await isExempt("cat AGENTS.md", "/clone"), false);
});

Deno.test("status lists the runs, from a log that holds no text and can be turned off", async () => {
  await using scratch = new Scratch();
  const log = join(scratch.env.XDG_STATE_HOME, "mm/hook-runs.jsonl");
  await hook(scratch, claudeRead(samples.CLEAN_PAGE), ALL, { env: { MM_HOOK_LOG: "off" } });
  assert(!existsSync(log));
  await hook(scratch, claudeRead(samples.CLEAN_PAGE));
  await hook(scratch, claudeRead(samples.POISONED_PAGE));
  await hook(scratch, claudeRead(samples.POISONED_PAGE), [...ALL, "--config", "gone.yaml"]);
  await hook(scratch, payload("codex-subagent-stop"));
  assert.doesNotMatch(scratch.read(log), /README|id_rsa|Demo|gone/);
  assert.deepEqual(jsonLines(scratch.read(log)).map(({ version }) => version), [1, 1, 1, 1]);
  Deno.writeTextFileSync(log, '{"version":2,"time":"x","ms":1,"result":"clean"}\n{"torn', { append: true });
  const { stdout } = await scratch.run(["hooks", "status", "claude"]);
  assert.match(stdout, /1 clean, 1 warned, 1 not checked/);
  assert.match(stdout, /claude +Read +\d+ ms +warned \(injection\)/);
});

Deno.test("a mistyped hook exits 0, and shows in status under its host", async () => {
  await using scratch = new Scratch();
  for (const line of ["check injection --treshold 1 --hook", "chekc injection --hook"]) {
    const { code, stdout, stderr } = await hook(scratch, payload("codex-bash"), line.split(" "));
    assert.deepEqual([code, Object.keys(JSON.parse(stdout))], [0, ["systemMessage"]]);
    assert.match(stderr, /^mm: not checked: .*Did you mean/);
  }
  assert.equal((await scratch.run(["hooks", "install", "codex", "--hook"])).code, 2);
  const { stdout } = await scratch.run(["hooks", "status"]);
  assert.match(stdout, /2 not checked[^]*codex .*not checked: a flag/);
});

Deno.test("parallel hooks lose no run, and the log stays small", async () => {
  await using scratch = new Scratch();
  const log = join(scratch.env.XDG_STATE_HOME, "mm/hook-runs.jsonl");
  const earlier = Math.floor(MAX_HOOK_LOG_BYTES / 3) - 200;
  scratch.write({ [log]: "{}\n".repeat(earlier), [`${log}.old`]: "{}\n" });
  const runs = await Promise.all(
    Array.from({ length: 12 }, () => hook(scratch, payload("claude-code-agent-background"))),
  );
  for (const run of runs) assert.deepEqual(run, SILENT);
  const folder = join(log, "..");
  assert.equal(readdirSync(folder).flatMap((name) => jsonLines(scratch.read(join(folder, name)))).length, earlier + 12);
  assert(!existsSync(log) || Deno.statSync(log).size < 2000);
});

Deno.test("a log that cannot be written costs no warning", async () => {
  await using scratch = new Scratch({ "a file": "" });
  const env = { XDG_STATE_HOME: scratch.path("a file") };
  const { code, stdout, stderr } = await hook(scratch, claudeRead(samples.POISONED_PAGE), ALL, { env });
  assert.deepEqual([code, samples.warningsIn(stdout), stderr], [0, ["injection"], ""]);
  assert.match((await scratch.run(["hooks", "status"], { env })).stdout, /claude: not installed[^]*Cannot read /);
});
