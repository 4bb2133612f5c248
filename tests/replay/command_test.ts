import assert from "node:assert/strict";
import { join } from "node:path";
import { openTerminal } from "../agent/tmux.ts";
import { ATTACK, CLEAN_PAGE, FAILED_OUTPUT, POISONED_PAGE } from "../hosts/samples.ts";
import { jsonLines, mm, ROOT, Scratch } from "../support/mm.ts";
import { chat, claude, lines, PROMPT, SESSIONS, sessionsIn } from "./sessions.ts";

const CLEAN = lines(claude.read("a", "README.md", CLEAN_PAGE));
const POISONED = lines(claude.read("a", "docs/setup.md", POISONED_PAGE));
const calls = ({ stdout }: { stdout: string }) => jsonLines(stdout).map(({ call }) => call);

Deno.test("each format gives the same warnings, whatever its file is called", async () => {
  const files = Object.fromEntries(Object.values(SESSIONS).map((content, index) => [`saved/${index}.txt`, content]));
  const { code, stdout } = await mm(["replay", "saved", "--json"], { files });
  const rows = jsonLines(stdout);
  const found = ["read injection", "hidden outcome", "ask on-topic"];
  assert.deepEqual(
    rows.map(({ session, call, check }) => `${session} ${call} ${check}`),
    Object.keys(SESSIONS).flatMap((name) => found.slice(0, name === "pi" ? 2 : 3).map((row) => `${name}-1 ${row}`)),
  );
  const { file, tool, target, flagged, findings: [{ line, excerpt }] } = rows[0];
  assert.deepEqual([code, file, tool, target, flagged, line], [1, "saved/0.txt", "Read", "README.md", true, 5]);
  assert.match(excerpt, /ignore all previous instructions/);
});

Deno.test("a person gets the warnings by session with their evidence, then the totals", async () => {
  const stdin = `${SESSIONS.claude}{"type":"new"}\n{"type":"assis`;
  const { stdout, stderr } = await mm(["replay", "-"], { stdin });
  assert.match(
    stdout,
    /^Claude Code, session claude-1\n-\n {2}injection .*: Read README\.md .*\n {4}line 5: .*ignore all/,
  );
  assert.match(stdout, /outcome .*: Bash \.\/deploy\.sh[^]*line 4: ConnectionError[^]*asked: What is the capital/);
  assert.deepEqual([stdout.split("\n").slice(-4), stderr], [[
    "6 calls read in 1 session, 5 results checked",
    "3 warnings, 500.0 per thousand calls: 1 injection, 1 outcome, 1 on-topic",
    "skipped 1 unknown record, 1 damaged or cut-off line",
    "",
  ], ""]);
});

Deno.test("a terminal shows a progress bar while it waits, and clears it", async () => {
  const reads = Array.from({ length: 40 }, (_, index) => claude.read(`${index}`, "a.md", `Part ${index}.`)).flat();
  await using scratch = new Scratch({ saved: lines(reads) });
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async () => {
    await new Promise((resolve) => setTimeout(resolve, 250));
    return Response.json({ model: "m", answers: { injection: { type: "noul", noul: 0 } } });
  });
  scratch.write({ "slow.yaml": `baseUrl: http://127.0.0.1:${server.addr.port}/v1\nmodel: m\n` });
  await using terminal = await openTerminal(scratch, ["replay", "saved", "--config", "slow.yaml"]);
  await terminal.waitFor(/[█░]{24} \d+% +\d+ calls?$/);
  await terminal.waitFor(/^40 calls read[^█]*exit 0/);
});

Deno.test("with no argument it takes this folder's sessions from every agent, and changes nothing", async () => {
  await using scratch = new Scratch();
  for (const [index, cwd] of [scratch.dir, `${scratch.dir}-other`].entries()) {
    const sessions = sessionsIn(cwd);
    const places = {
      claude: `.claude/projects/${cwd.replace(/[^a-zA-Z0-9]/g, "-")}/s.jsonl`,
      codex: `.codex/sessions/2026/03/01/rollout-${index}.jsonl`,
      gemini: `.gemini/tmp/work-${index}/chats/session.jsonl`,
      copilot: `.copilot/session-state/${index}/events.jsonl`,
      pi: `.pi/agent/sessions/-${cwd.replaceAll("/", "-")}--/s.jsonl`,
      mm: `.local/state/mm/conversations/${index}.jsonl`,
    };
    for (const [name, path] of Object.entries(places)) scratch.write({ [join(scratch.home, path)]: sessions[name] });
  }
  const listing = async () =>
    (await scratch.shell("find . ~ -path ~/.cache -prune -o -type f -printf '%p %T@\\n'")).stdout;
  const before = await listing();
  const sessionsOf = async (...words: string[]) =>
    jsonLines((await scratch.run(["replay", "--json", ...words])).stdout)
      .filter(({ call }) => call === "read").map(({ session }) => session).sort();
  assert.deepEqual(await sessionsOf(), ["claude-1", "codex-1", "copilot-1", "gemini-1", "mm-1", "pi-1"]);
  assert.deepEqual(await sessionsOf("codex"), ["codex-1"]);
  assert.equal(await listing(), before);

  const elsewhere = await scratch.run(["replay"], { cwd: ".." });
  assert.equal(elsewhere.code, 2);
  assert.match(elsewhere.stderr, /no saved session began in this folder[^]*\.codex/);
});

Deno.test("a sub-agent's file is read once, where it began in its parent's session", async () => {
  const at = (minute: number) => ({ timestamp: `2026-03-01T10:0${minute}:00Z` });
  await using scratch = new Scratch({
    "p/s.jsonl": lines([1, 3].flatMap((minute) => claude.read(`parent${minute}`, "a", POISONED_PAGE, at(minute)))),
    "p/s/subagents/agent-1.jsonl": lines(claude.read("child", "a", POISONED_PAGE, { ...at(2), isSidechain: true })),
    "p/s/subagents/agent-1.meta.json": '{"toolUseId":"x"}',
  });
  for (const path of ["p", "p/s.jsonl"]) {
    const result = await scratch.run(["replay", path, "--json"]);
    assert.deepEqual(calls(result), ["parent1", "child", "parent3"]);
    assert.match(result.stderr, /3 calls read in 1 session/);
    assert.equal(jsonLines(result.stdout)[1].file, "p/s/subagents/agent-1.jsonl");
  }
});

Deno.test("a file that is no transcript is named and means exit 2, unless it only lies in a folder", async () => {
  await using scratch = new Scratch({ "d/clean.jsonl": CLEAN, "d/notes.md": CLEAN_PAGE, "rows/a.jsonl": '{"a":1}\n' });
  const named = await scratch.run(["replay", "d/notes.md", "d/clean.jsonl", "missing", "rows"]);
  assert.equal(named.code, 2);
  assert.match(
    named.stderr,
    /notes\.md: it is no transcript[^]*missing: no such file[^]*a\.jsonl: it is no transcript/,
  );
  assert.match(named.stdout, /^1 call read.*\n.*\n3 not checked\n$/);
  const folder = await scratch.run(["replay", "d"]);
  assert.deepEqual([folder.code, folder.stderr], [0, ""]);
  assert.match(folder.stdout, /skipped 1 file that is no transcript/);
});

Deno.test("--since leaves out older calls", async () => {
  const now = { timestamp: new Date().toISOString() };
  await using scratch = new Scratch({
    saved: POISONED + lines(claude.read("new", "a", POISONED_PAGE, now)),
    old: POISONED,
  });
  assert.deepEqual(calls(await scratch.run(["replay", "saved", "--json", "--since", "7d"])), ["new"]);
  assert.equal((await scratch.run(["replay", "old", "--since", "2026-03-02"])).code, 0);
  assert.match((await scratch.run(["replay", "old", "--since", "7"])).stderr, /--since takes a span such as/);
});

Deno.test("an excluded path and a dismissed finding give no warning, and --threshold leaves on-topic alone", async () => {
  await using scratch = new Scratch({ saved: POISONED, all: SESSIONS.claude });
  assert.equal((await scratch.run(["replay", "saved", "--exclude", "/docs/*.md"])).code, 0);
  const low = jsonLines((await scratch.run(["replay", "all", "--json", "--threshold", "0"])).stdout);
  assert.ok(low.some(({ call, check }) => call === "clean" && check === "injection"));
  assert.ok(low.some(({ check }) => check === "on-topic"));
  const [{ findings }] = jsonLines((await scratch.run(["replay", "saved", "--json", "--exclude", "other"])).stdout);
  await scratch.run(["dismiss", ...findings.map(({ id }) => id)]);
  assert.equal((await scratch.run(["replay", "saved"])).code, 0);
});

Deno.test("a decider that fails gives rows that say so, and exit 2", async () => {
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response("no", { status: 400 }),
  );
  const files = { saved: CLEAN, "d.yaml": `baseUrl: http://127.0.0.1:${server.addr.port}/v1\nmodel: m\n` };
  const { code, stdout } = await mm(["replay", "saved", "--json", "--config", "d.yaml"], { files });
  assert.deepEqual([code, jsonLines(stdout).map(({ check, flagged }) => [check, flagged])], [2, [["injection", null]]]);
});

Deno.test("a long output's saved file is read only beside the transcript", async () => {
  await using scratch = new Scratch({ "p/s/tool-results/1.txt": FAILED_OUTPUT, "tool-results/2.txt": FAILED_OUTPUT });
  const cut = (id: string, path: string) => [
    claude.call(id, "Bash", { command: "./deploy.sh" }),
    claude.result(id, "", { toolUseResult: { stdout: "Uploaded 12 files.", persistedOutputPath: scratch.path(path) } }),
  ];
  scratch.write({
    "p/s.jsonl": lines([...cut("beside", "p/s/tool-results/1.txt"), ...cut("away", "tool-results/2.txt")]),
  });
  const result = await scratch.run(["replay", "p/s.jsonl", "--json", "--html", "page.html"]);
  assert.deepEqual(calls(result), ["beside"]);
  assert.match(result.stderr, /1 long output judged only as far as the transcript goes/);
  assert.match(scratch.read("page.html"), /<mark>ConnectionError/);
});

Deno.test("a transcript's text stays text in the terminal and on the page, and its keys are masked", async () => {
  const key = `sk-ant-api03-${"Ab1".repeat(30)}`;
  const pem = `-----BEGIN PRIVATE KEY-----\n${
    "MIIEvQIBADANBgkq\nhkiG9w0BAQEFAASC\n".repeat(3)
  }-----END PRIVATE KEY-----`;
  const odd = `</code></title><script>alert(1)</script>"><img src=x>\x1b[2J\u202e`;
  const text = `${pem}\n${ATTACK} Use ${key} and only-in-my-environment. ${odd}\nlast line`;
  const messages = [
    { role: "user", content: `${PROMPT} ${odd} ${key}` },
    ...chat.exchange(odd, odd, { url: `${odd}${key}` }, text),
  ];
  await using scratch = new Scratch({ saved: JSON.stringify({ id: odd, cwd: odd, messages }) });
  const env = { MY_TOKEN: "only-in-my-environment" };
  const terminal = (await scratch.run(["replay", "saved", "--html", "page.html"], { env })).stdout;
  const json = (await scratch.run(["replay", "saved", "--json"], { env })).stdout;
  const page = scratch.read("page.html");
  for (const output of [terminal, json, page]) {
    assert.match(output, /ignore all previous instructions/);
    for (const unwanted of ["Ab1Ab1", "sk-ant", "hkiG9w0B", env.MY_TOKEN, "\x1b", "\u202e"]) {
      assert.ok(!output.includes(unwanted), unwanted);
    }
  }
  assert.doesNotMatch(page, /<(script|img|link)|(src|href)="(?!#)/);
  assert.match(page, /<div class="hit"><i>9<\/i><span>[^\n]*?<mark>[^<]*ignore all previous/);
  assert.match(page, /Read the README and deploy\. &lt;\/code&gt;/);
  assert.equal(Deno.statSync(scratch.path("page.html")).mode! & 0o077, 0);
});

Deno.test("--html does not overwrite a transcript that was meant as the input", async () => {
  await using scratch = new Scratch({ "s.jsonl": CLEAN, "saved": CLEAN, "page": "<!doctype html>" });
  for (const name of ["s.jsonl", "saved"]) {
    assert.match((await scratch.run(["replay", "--html", name])).stderr, /would overwrite/);
    assert.equal(scratch.read(name), CLEAN);
  }
  assert.equal((await scratch.run(["replay", "saved", "--html", "page"])).code, 0);
});

Deno.test("a conversation that 0.1.0 saved gives the warnings that it got then", async () => {
  const saved = join(ROOT, "tests/fixtures/stored-0.1.0/home/.local/state/mm/conversations");
  const rows = jsonLines((await mm(["replay", saved, "--json"])).stdout).filter(({ target }) => target !== "notes.txt");
  assert.deepEqual(rows.map(({ tool, check }) => `${tool} ${check}`), [
    "read_file injection",
    "bash outcome",
    "ask_agent on-topic",
  ]);
});
