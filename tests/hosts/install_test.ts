import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { shellQuote } from "../../lib/os/shell_quote.ts";
import { MM, Scratch } from "../support/mm.ts";
import { cursorEvent, payload } from "./payloads.ts";
import { POISONED_PAGE, warningsIn } from "./samples.ts";

const USER_FILES = {
  claude: ".claude/settings.json",
  codex: ".codex/hooks.json",
  gemini: ".gemini/settings.json",
  copilot: ".copilot/hooks/mm.json",
  cursor: ".cursor/hooks.json",
};

const stdin = JSON.stringify(
  payload("codex-bash-cat", ["# Demo\n\nA small project.\n<!-- a comment -->\n", POISONED_PAGE]),
);

function handlerIn(scratch: Scratch, path: string) {
  // deno-lint-ignore no-explicit-any
  const [[entry]] = Object.values<any>(JSON.parse(scratch.read(path)).hooks);
  const handler = entry.hooks?.[0] ?? entry;
  return { ...handler, matcher: new RegExp(entry.matcher), line: handler.command ?? handler.bash };
}

const EVENTS: Record<string, unknown[]> = {
  claude: ["read", "bash", "mcp", "agent", "webfetch"].map((name) => payload(`claude-code-${name}`)),
  codex: ["bash", "mcp", "wait-agent"].map((name) => payload(`codex-${name}`)),
  gemini: ["read", "shell", "mcp", "agent", "webfetch-failure"].map((name) => payload(`gemini-${name}`)),
  copilot: ["view", "bash", "mcp", "task"].map((name) => payload(`copilot-${name}`)),
  cursor: [cursorEvent("Shell", {}, {})],
};

for (const [host, file] of Object.entries(USER_FILES)) {
  Deno.test(`${host}: install writes a hook that works, and uninstall removes it`, async () => {
    await using scratch = new Scratch();
    const path = join(scratch.home, file);
    const { code, stdout } = await scratch.run(["hooks", "install", host]);
    assert.equal(code, 0);
    assert.match(stdout, host === "codex" ? /approve.*\/hooks/ : /Next: /);
    const { line, matcher, timeout, timeoutSec } = handlerIn(scratch, path);
    assert.deepEqual(
      [timeout, timeoutSec],
      host === "copilot" ? [undefined, 30] : [host === "gemini" ? 30_000 : 30, undefined],
    );
    for (const event of EVENTS[host] as Record<string, string>[]) {
      assert.match(event.tool_name ?? event.toolName, matcher);
    }
    for (const tool of ["Write", "Edit", "write_file", "apply_patch", "create", "Skill"]) {
      assert.doesNotMatch(tool, matcher);
    }
    const ran = await scratch.exec(["/bin/sh", "-c", line], { stdin, cwd: "/", env: { PATH: "" } });
    assert(warningsIn(ran.stdout).includes("injection"), ran.stderr);

    assert.equal((await scratch.run(["hooks", "uninstall", host])).code, 0);
    if (host === "copilot") assert(!existsSync(path));
    else assert.deepEqual(JSON.parse(scratch.read(path)), host === "cursor" ? { version: 1, hooks: {} } : {});
  });
}

Deno.test("a linked, private file with a byte-order mark, CRLF and comments is kept as it is", async () => {
  const original = '\ufeff{\r\n\t// mine\r\n\t"env": {"KEY": "secret"} // too\r\n}\r\n';
  await using scratch = new Scratch({ "dotfiles/gemini.json": original });
  const [real, link] = [scratch.path("dotfiles/gemini.json"), join(scratch.home, USER_FILES.gemini)];
  const text = (path: string) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(path));
  Deno.chmodSync(real, 0o600);
  Deno.mkdirSync(join(scratch.home, ".gemini"));
  Deno.symlinkSync(real, link);

  const dry = await scratch.run(["hooks", "install", "gemini", "--dry-run"]);
  assert.match(dry.stdout, /^\+ .*check injection,outcome,on-topic --hook/m);
  assert.doesNotMatch(dry.stdout, /secret/);
  assert.deepEqual([text(real), readdirSync(join(scratch.home, ".gemini"))], [original, ["settings.json"]]);

  const [, backup] = (await scratch.run(["hooks", "install", "gemini"])).stdout.match(/as it was: (.*)/);
  const installed = text(real);
  assert.match(installed, /AfterTool/);
  assert.match((await scratch.run(["hooks", "install", "gemini"])).stdout, /nothing changed/);
  assert.deepEqual([text(real), text(backup)], [installed, original]);
  assert(backup.startsWith(scratch.env.XDG_STATE_HOME));
  assert.deepEqual(readdirSync(join(scratch.home, ".gemini")), ["settings.json"]);
  assert(Deno.lstatSync(link).isSymlink);
  assert.deepEqual([real, backup].map((path) => Deno.statSync(path).mode! & 0o777), [0o600, 0o600]);

  assert.match((await scratch.run(["hooks", "uninstall", "gemini", "--dry-run"])).stdout, /^- hooks\.AfterTool/m);
  assert.equal(text(real), installed);
  await scratch.run(["hooks", "uninstall", "gemini"]);
  assert.equal(text(real), original);
});

Deno.test("a settings file keeps its hard links", async () => {
  await using scratch = new Scratch({ "twin.json": "{}\n", ".codex/keep": "" });
  Deno.linkSync(scratch.path("twin.json"), scratch.path(".codex/hooks.json"));
  await scratch.run(["hooks", "install", "codex", "--project"]);
  assert.match(scratch.read("twin.json"), /PostToolUse/);
});

Deno.test("an event that Cursor appends as a here-document reaches mm, also through Claude Code's file", async () => {
  await using scratch = new Scratch();
  const event = cursorEvent("Shell", { command: "cat a" }, { output: POISONED_PAGE, exitCode: 0 });
  for (const host of ["cursor", "claude"]) {
    await scratch.run(["hooks", "install", host]);
    const { line } = handlerIn(scratch, join(scratch.home, USER_FILES[host]));
    const { stdout } = await scratch.exec(["sh", "-c", `${line} <<'END'\n${JSON.stringify(event)}\nEND`]);
    assert.match(JSON.parse(stdout).additional_context, /injection check/);
  }
});

Deno.test("status calls the entries of 0.1.0 old, and install replaces them", async () => {
  const command = '"${MM_BIN:-mm}" check injection,outcome,on-topic --hook --exclude AGENTS.md || true';
  const entries = [{ matcher: "^(Read|Grep|Shell|WebFetch|WebSearch|Task|MCP:.*)$", command, timeout: 30 }];
  const hooks = { postToolUse: entries, postToolUseFailure: entries };
  await using scratch = new Scratch({ ".cursor/hooks.json": JSON.stringify({ version: 1, hooks }) });
  const status = async () => (await scratch.run(["hooks", "status", "cursor"], { env: { MM_BIN: "false" } })).stdout;
  assert.match(await status(), /installed for this project[^]*older mm/);
  await scratch.run(["hooks", "install", "cursor", "--project"], { env: { MM_BIN: "false" } });
  assert.doesNotMatch(await status(), /older mm|AGENTS/);
  assert.match("Fetch", handlerIn(scratch, ".cursor/hooks.json").matcher);
});

Deno.test("a plugin's file comes and goes whole, and another's of that name is left alone", async () => {
  await using scratch = new Scratch({ ".pi/extensions/mm.js": "// Mine.\n" });
  const refused = await scratch.run(["hooks", "install", "pi", "--project"]);
  assert.match(refused.stderr, /mm did not write/);
  await scratch.run(["hooks", "uninstall", "pi", "--project"]);
  assert.equal(scratch.read(".pi/extensions/mm.js"), "// Mine.\n");

  const { stdout } = await scratch.shell(
    "mm hooks install opencode --guard && mm hooks install opencode --guard && mm hooks status opencode && " +
      "mm hooks uninstall opencode",
  );
  assert.match(stdout, /nothing changed[^]*opencode: installed for you .*with the guard[^]*runs: mm [^]*Removed/);
  assert.deepEqual(readdirSync(join(scratch.home, ".config/opencode/plugins")), []);
});

Deno.test("a file that mm cannot understand is refused and left alone", async () => {
  await using scratch = new Scratch();
  const path = join(scratch.home, USER_FILES.claude);
  const cases: [string | Uint8Array, RegExp][] = [
    ['{\n"key": "a" secret}', /invalid JSON at line 2/],
    ["[]", /JSON object/],
    ['{"hooks": {"PostToolUse": {}}}', /hooks\.PostToolUse.*not a list/],
    [Uint8Array.of(0xff, 0xfe, 0x7b, 0, 0x7d, 0), /UTF-16/],
    ["[".repeat(200_000), /nested too deeply/],
    [" ".repeat(5 << 20), /limit of 4 MiB/],
  ];
  for (const [content, message] of cases) {
    scratch.write({ [path]: content });
    const before = Deno.readFileSync(path);
    const { code, stderr } = await scratch.run(["hooks", "install", "claude"]);
    assert.equal(code, 2);
    assert.match(stderr, message);
    assert(stderr.includes(path) && !stderr.includes("secret"));
    assert.deepEqual([Deno.readFileSync(path), readdirSync(join(scratch.home, ".claude"))], [before, [
      "settings.json",
    ]]);
  }
});

Deno.test("options reach the hook, and new ones replace the old", async () => {
  await using scratch = new Scratch({ "my decider.yaml": "decision:\n  questions:\n    outcome: {type: oops}\n" });
  const path = join(scratch.home, "elsewhere/hooks.json");
  const env = { CODEX_HOME: join(scratch.home, "elsewhere"), ON_TOPIC_THRESHOLD: "0.2", MM_HOOK_LOG: "off" };
  assert.equal((await scratch.run(["hooks", "install", "codex", "--config", "my decider.yaml"], { env })).code, 2);
  assert(!existsSync(path));
  await scratch.run(["hooks", "install", "codex"], { env });
  await scratch.run(["hooks", "install", "codex", "--threshold", "0.9", "--exclude", "*.md"], { env });
  assert.equal(JSON.parse(scratch.read(path)).hooks.PostToolUse.length, 1);
  const { line } = handlerIn(scratch, path);
  assert.match(line, /^MM_HOOK_LOG=off INJECTION_THRESHOLD=0.9 FAILURE_THRESHOLD=0.9 ON_TOPIC_THRESHOLD=0.2 /);
  assert.deepEqual(await scratch.exec(["sh", "-c", line], { stdin }), { code: 0, stdout: "", stderr: "" });
});

Deno.test("a project's hook names nobody's path, and a missing mm cannot fail it", async () => {
  await using scratch = new Scratch({
    "my decider.yaml": "decision:\n  questions:\n    rude: {type: noul, instructions: It is rude.}\n" +
      "  baseUrl: http://127.0.0.1:1/v1\nchecks:\n  rude: {flagWhen: {atLeast: 1}, warning: x}\n",
    "my bin/mm": `#!/bin/sh\nexec ${MM.map(shellQuote).join(" ")} "$@"\n`,
    "my bin/echo": '#!/bin/sh\nprintf "%s\\n" "$@"\n',
  });
  const missing = { MM_BIN: scratch.path("gone") };
  const installed = await scratch.run(["hooks", "install", "claude", "--project", "--config", "my decider.yaml"], {
    env: missing,
  });
  assert.match(installed.stdout, /not on your PATH/, installed.stderr);
  const { line } = handlerIn(scratch, ".claude/settings.json");
  assert(
    line.startsWith('{ "${MM_BIN:-mm}" check injection,outcome,on-topic,rude ') && !line.includes(scratch.dir),
    line,
  );
  const env = { MM_BIN: scratch.path("my bin/echo"), CLAUDE_PROJECT_DIR: "/a b" };
  assert.match((await scratch.exec(["sh", "-c", line], { env })).stdout, /^--config\n\/a b\/my decider\.yaml$/m);
  const { code, stdout } = await scratch.exec(["sh", "-c", line], { stdin, env: missing });
  assert.deepEqual([code, stdout], [0, ""]);

  const status = async (env: Record<string, string>) => (await scratch.run(["hooks", "status"], { env })).stdout;
  assert.match(await status(missing), /claude: installed for this project[^]*DOES NOT RUN[^]*codex: not installed/);
  assert.match(await status({ MM_BIN: scratch.path("my bin/mm") }), /runs: mm \d/);
  scratch.write({
    ".claude/settings.json": scratch.read(".claude/settings.json").replaceAll(
      '\\"${MM_BIN:-mm}\\"',
      "/usr/bin/touch ran",
    ),
  });
  assert.match(await status({}), /not tried/);
  assert(!existsSync(scratch.path("ran")));
});

Deno.test("a mistyped action or host gets a suggestion", async () => {
  await using scratch = new Scratch();
  for (
    const [args, hint] of [[["instal", "claude"], /install/], [["install", "codx"], /mean.*codex/], [
      ["install"],
      /claude, codex/,
    ]] as const
  ) {
    const { code, stderr } = await scratch.run(["hooks", ...args]);
    assert.equal(code, 2);
    assert.match(stderr, hint);
  }
});
