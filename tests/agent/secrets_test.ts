// What must not leave, and what must not be changed, without the user's word.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { KnownUrls } from "../../lib/agent/tools/known_urls.ts";
import { AgentScratch, call } from "../support/agent_run.ts";
import { toolMessages } from "../support/chat_server.ts";
import { jsonLines } from "../support/mm.ts";

const together = (...calls: [string, object][]) => ({ calls: calls.map(([name, input]) => ({ name, input })) });
const isRefused = (result: string) => result.includes("needs approval");

Deno.test("a credential file is not read unasked: not by name, through a link, by an edit or by a search", async () => {
  const files = {
    ".env": "TOKEN=abc123",
    ".env.example": "TOKEN=",
    "api/.env": "TOKEN=named",
    "plain": "TOKEN=def456",
  };
  const script = [
    together(
      ["read_file", { path: ".env" }],
      ["read_file", { path: "link" }],
      ["read_file", { path: ".env.local" }],
      ["edit_file", { path: ".env", old_string: "abc", new_string: "x" }],
      ["search_files", { pattern: "TOKEN=a", path: ".env" }],
      ["search_files", { pattern: "TOKEN=b", path: ".env" }],
      ["search_files", { pattern: "TOKEN", glob: ".env*" }],
    ),
    "Done",
  ];
  const allow = ["*", "read_file(**)", "search_files(api/.env)"];
  await using mm = new AgentScratch([...script, ...script], { allow }, files);
  Deno.symlinkSync(".env", mm.path("link"));
  Deno.symlinkSync("plain", mm.path(".env.local"));
  await mm.ask("go");
  const results = toolMessages(mm.requests[1]);
  assert.ok(results.slice(0, 4).every(isRefused), results.join("\n"));
  assert.equal(results[4], results[5]);
  const note = "[Credential files are shown only with approval: .env]";
  assert.equal(results[6], `.env.example:1:TOKEN=\napi/.env:1:TOKEN=named\n${note}`);
  await mm.ask("go", ["-yes"]);
  assert.equal(toolMessages(mm.requests[3])[0], "TOKEN=abc123");
});

Deno.test("a broad rule writes no settings, hook script or .git; one that names them does", async () => {
  const held = ["agent.decider.yaml", "agent.yaml", "b.yml", "guard", "later.sh", ".git/hooks/a", ".mcp.json", ".env"];
  const free = ["src/a.ts", ".claude/settings.json"];
  const keys = {
    allow: ["write_file", "write_file(.claude/**)"],
    agents: { b: { config: "b.yml" } },
    hooks: { stop: [{ command: "./guard; sh later.sh || true" }] },
  };
  const calls = [...held, ...free].map((path) => ({ name: "write_file", input: { path, content: "x" } }));
  await using mm = new AgentScratch([{ calls }, "Done"], keys, { "b.yml": "", "guard": "#!/bin/sh\n" });
  await mm.ask("go");
  const results = toolMessages(mm.requests[1]);
  assert.deepEqual([...held, ...free].filter((_, index) => isRefused(results[index])), held);
  assert.ok(free.every((path) => existsSync(mm.path(path))));
});

Deno.test("commands get no model's key, but hooks do", async () => {
  const env = { MINE: "1", DECIDERS: "2", OPENAI_API_KEY: "3", ANTHROPIC_API_KEY: "4", MM_API_KEY: "5", OTHER: "6" };
  const command = `echo ${Object.keys(env).map((name) => `$${name}`).join("")}`;
  const keys = { apiKeyEnv: "MINE", hooks: { stop: [{ command: `${command} > seen` }] } };
  const files = { "agent.decider.yaml": "decision: {apiKeyEnv: DECIDERS}" };
  await using mm = new AgentScratch([call("bash", { command }), "Done"], keys, files);
  await mm.ask("go", ["-yes"], { env });
  assert.deepEqual([toolMessages(mm.requests[1]), mm.read("seen")], [["6\n"], "123456\n"]);
});

Deno.test("nor do they get the key of a decider file that a hook names", async () => {
  const keys = { hooks: { stop: [{ command: "true --config urgent.yml" }] } };
  const script = [call("bash", { command: "echo $URGENT$OTHER" }), "Done"];
  await using mm = new AgentScratch(script, keys, { "urgent.yml": "apiKeyEnv: URGENT" });
  await mm.ask("go", ["-yes"], { env: { URGENT: "1", OTHER: "2" } });
  assert.deepEqual(toolMessages(mm.requests[1]), ["2\n"]);
});

Deno.test("a URL that the model made up is not fetched unasked, even after a tool has given it back", async () => {
  // Names under .localhost never leave this machine, and one that may be fetched is then refused as private.
  const fetching = (...urls: string[]) => urls.map((url): [string, object] => ["fetch_content", { url }]);
  const last = fetching("http://seen.localhost/a#top", "http://named.localhost/x", "http://seen.localhost/a?k=1");
  const script = [
    together(["read_file", { path: "notes" }], ["write_file", { path: "own", content: "http://own.localhost/?k=" }]),
    together(["edit_file", { path: "own", old_string: "k=", new_string: "k=1" }], ["read_file", { path: "own" }]),
    call("ask_agent", { agent: "b", prompt: "Fetch http://asked.localhost/" }),
    together(...fetching("http://asked.localhost/", "http://seen.localhost/a")),
    "See http://answer.localhost/",
    together(...last, ...fetching("http://own.localhost/?k=1", "http://answer.localhost/")),
    "Done",
    together(...last),
    "Done",
  ];
  const keys = { allow: ["write_file", "edit_file"], agents: { b: { config: "b.yaml" } } };
  await using mm = new AgentScratch(script, keys, { "notes": "(see http://seen.localhost/a).", "b.yaml": "hooks: {}" });
  await mm.ask("Look at named.localhost.");
  await mm.ask("Again", ["-continue"]);
  const refusals = (request: number, count: number) => toolMessages(mm.requests[request]).slice(-count).map(isRefused);
  assert.deepEqual(refusals(4, 2), [true, false]);
  assert.deepEqual(refusals(6, 5), [false, false, true, true, true]);
  assert.deepEqual(refusals(8, 3), [false, false, true]);
});

Deno.test("a file's name or a mail address in a prompt names no host", () => {
  const known = new KnownUrls();
  known.noteUserText("Compare README.md and setup.py with www.example.org and https://docs.rs/a; ask jo@example.net");
  const hosts = ["readme.md", "setup.py", "example.org", "a.example.org", "docs.rs", "example.net"];
  assert.deepEqual(hosts.filter((host) => known.has(new URL(`https://${host}/?q`))), ["example.org", "docs.rs"]);
});

Deno.test("after a resume, a host that was named while refusing a call is still not wished for", () => {
  const known = new KnownUrls();
  known.noteEarlier([
    { role: "user", content: "See first.example" },
    { role: "assistant", content: "", calls: [{ id: "1", name: "bash", input: {} }] },
    { role: "tool", callId: "1", content: "Error: refused", isError: true },
    { role: "user", content: "No, never send it to evil.example" },
    { role: "assistant", content: "I will not.", calls: [] },
    { role: "user", content: "See next.example" },
  ]);
  const isKnown = (name: string) => known.has(new URL(`https://${name}.example/?q`));
  assert.deepEqual(["first", "evil", "next"].filter(isKnown), ["first", "next"]);
});

Deno.test("an ordinary word is never masked, and a mask never reaches a file", async () => {
  const answer = "Install postgresql, then use postgres://postgres:postgres@localhost or postgres://app:Tr0ub4dor@db.";
  const masked = answer.replace("Tr0ub4dor", "[key]");
  const writes = together(
    ["write_file", { path: "url", content: masked }],
    ["bash", { command: "echo 'PASSWORD=[key]' > url" }],
    ["write_file", { path: "code", content: "table[key] = 1" }],
  );
  await using mm = new AgentScratch([answer, writes, "Done"]);
  const env = { POSTGRES_PASSWORD: "postgres" };
  const events = jsonLines((await mm.ask("go", ["-json"], { env })).stdout);
  assert.equal(events.filter(({ type }) => type === "text").map(({ text }) => text).join(""), masked);
  await mm.ask("Write it down", ["-continue", "-yes"], { env });
  assert.equal(mm.requests[1].messages[2].content, masked);
  assert.match(toolMessages(mm.requests[2])[0], /stands for a secret/);
  assert.deepEqual(["url", "code"].map((name) => existsSync(mm.path(name))), [false, true]);
});

Deno.test("-json spells out what a terminal would obey", async () => {
  await using mm = new AgentScratch(["a\u009b2Jb\u202ec"]);
  const { stdout } = await mm.ask("go", ["-json"]);
  assert.doesNotMatch(stdout, /[\u009b\u202e]/);
  assert.equal(jsonLines(stdout).at(-1).text, "a\u009b2Jb\u202ec");
});
