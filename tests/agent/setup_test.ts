// How the agent file, the model and the key are chosen, and `mm init` and `mm doctor`.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { AgentScratch, call } from "../support/agent_run.ts";
import { startChatServer } from "../support/chat_server.ts";
import { oddServer } from "../support/mcp_servers.ts";
import { mm, Scratch } from "../support/mm.ts";

Deno.test("with no model, or no server for it, mm says how to get one", async () => {
  for (const flags of [[], ["-model", "some-model"]]) {
    const { code, stderr } = await mm(["-p", "hi", ...flags]);
    assert.equal(code, 2);
    assert.match(stderr, /ollama pull.*mm init/s);
  }
});

Deno.test("a server that has gone is named, with the same advice", async () => {
  const gone = startChatServer([]);
  await gone.close();
  const { stderr } = await mm(["-p", "hi", "-model", "m", "-base-url", gone.url]);
  assert.match(stderr, /^mm: cannot reach the model server at http:..127.0.0.1:\d+: .*ollama pull/s);
});

Deno.test("flags beat the file, the file beats the environment, and that beats the user's own file", async () => {
  await using chat = startChatServer(() => "ok");
  await using scratch = new Scratch({ "a.yaml": "model: file", "bare.yaml": "" });
  scratch.write({ [join(scratch.env.XDG_CONFIG_HOME, "mm/agent.yaml")]: `model: user\nbaseUrl: ${chat.url}` });
  const env = { MM_MODEL: "environment", MM_BASE_URL: chat.url };
  await scratch.run(["-p", "hi", "-config", "a.yaml", "-model", "flag"], { env });
  await scratch.run(["-p", "hi", "-config", "a.yaml"], { env });
  await scratch.run(["-p", "hi", "-config", "bare.yaml"], { env });
  await scratch.run(["-p", "hi", "-config", "bare.yaml"]);
  await scratch.run([], { stdin: "hi" });
  assert.deepEqual(chat.requests.map(({ model }) => model), ["flag", "file", "environment", "user", "user"]);
});

Deno.test("a key goes only to the server that it was named for", async () => {
  await using other = startChatServer(() => "ok");
  await using mm = new AgentScratch(() => "ok");
  await mm.ask("hi", [], { env: { OPENAI_API_KEY: "a", OPENAI_ORG_ID: "b", MM_API_KEY: "c" } });
  assert.doesNotMatch([...mm.chat.headers[0].keys()].join(), /authorization|openai/);

  mm.write({ "agent.yaml": `model: m\nbaseUrl: ${mm.chat.url}\napiKeyEnv: MINE` });
  assert.match((await mm.ask("hi")).stderr, /MINE, which apiKeyEnv names, is not set/);
  await mm.ask("hi", ["-base-url", other.url], { env: { MINE: "mine" } });
  await mm.ask("hi", ["-base-url", other.url], { env: { OPENAI_BASE_URL: other.url, OPENAI_API_KEY: "paired" } });
  assert.deepEqual(other.headers.map((headers) => headers.get("authorization")), [null, "Bearer paired"]);
  const elsewhere = { MM_PROVIDER: "anthropic", MM_BASE_URL: mm.chat.url, MM_API_KEY: "not-for-other" };
  await mm.ask("hi", ["-base-url", other.url], { env: elsewhere });
  assert.equal(other.headers[2].get("authorization"), null);
});

Deno.test("a fault in an agent file names its line and the remedy", async () => {
  const faults = {
    "model: m\ndisplayhook: true": /a.yaml:2: displayhook: unknown key; did you mean "displayHooks"/,
    "decison: {questions: {}}": /a.yaml:1: decison: unknown key; did you mean "decision"/,
    "tools:\n  - bash\n  - readfile": /a.yaml:3: tools\[1\]: .*Did you mean read_file/,
    "apiKeyEnv: sk-abc123": /^(?!.*abc123).*a.yaml:1: apiKeyEnv: .*not the key/,
    "agents: {b: {config: gone.yaml}}": /a.yaml:1: agents.b.config: there is no file .*gone.yaml/,
    "hooks:\n  stop:\n    - {type: agent, agent: nobody}": /a.yaml:3: .*not listed under agents/,
  };
  for (const [text, message] of Object.entries(faults)) {
    assert.match((await mm(["-config", "a.yaml", "-p", "hi"], { files: { "a.yaml": text } })).stderr, message);
  }
});

Deno.test("a decider file goes to the decider, at any depth", async () => {
  await using server = startChatServer([Response.json({ model: "d", answers: { q: { type: "noul", noul: 0.25 } } })]);
  const files = {
    "d.yaml": `baseUrl: ${server.url}\ndecision: {questions: {q: {type: noul, instructions: It rains.}}}`,
  };
  const { stdout } = await mm(["-config", "d.yaml", "-p", "--- a state"], { files, env: { MM_DEPTH: "99" } });
  assert.equal(JSON.parse(stdout).answers.q.noul, 0.25);
});

Deno.test("a file that was only found runs nothing, with -yes or under mm doctor either", async () => {
  const keys = {
    hooks: { sessionStart: [{ command: "touch ran" }] },
    mcpServers: { s: { command: "touch", args: ["ran"] } },
  };
  await using mm = new AgentScratch(["ok"], keys);
  for (const args of [["-p", "hi", "-yes"], ["doctor"]]) assert.match((await mm.run(args)).stderr, /not trusted yet/);
  assert.deepEqual([mm.requests.length, existsSync(mm.path("ran"))], [0, false]);
});

Deno.test("mm init writes a file that runs at once, and overwrites nothing", async () => {
  await using chat = startChatServer(["ok"]);
  await using scratch = new Scratch();
  assert.equal((await scratch.run(["init", "-model", "m: 1", "-base-url", chat.url])).code, 0);
  assert.equal((await scratch.run(["-p", "hi"])).stdout, "ok\n");
  assert.match((await scratch.run(["init"])).stderr, /exists already/);
  scratch.write({ "agent.decider.yaml": "decision:" });
  assert.match((await scratch.run(["-p", "hi"])).stderr, /has changed.*agent.decider.yaml/s);
});

Deno.test("mm init leaves no file on a full disk", async () => {
  await using scratch = new Scratch();
  const model = "m".repeat(120_000);
  const { stderr } = await scratch.shell(`trap '' XFSZ; ulimit -f 100; mm init -model ${model}`);
  assert.match(stderr, /cannot write agent.yaml/);
  assert.ok(!existsSync(scratch.path("agent.yaml")));
});

Deno.test("mm doctor tries every part, and goes on past a fault", async () => {
  await using mm = new AgentScratch([call("ping", {})], {
    mcpServers: { good: oddServer(), dead: { command: "false" } },
    hooks: {
      postToolCall: [{ matcher: "^Shell$", command: "true" }],
      stop: [{ command: "no-such-program" }],
      preToolCall: [{ type: "mcp_tool", tool: "good_say", input: { text: "${tool.input.path}" } }],
    },
  }, { "agent.decider.yaml": "provider: nonsense" });
  const { code, stdout } = await mm.run(["doctor", "-config", "agent.yaml"]);
  assert.equal(code, 1);
  const lines = [/ok +model .*calls tools/, /FAIL +decider .*provider/, /ok +mcp +good/, /FAIL +mcp +dead/];
  assert.match(stdout, /warn +hook +preToolCall .*tool.input.path/);
  for (const line of [...lines, /warn +hook .*matches no tool/, /FAIL +hook +stop .*127/]) assert.match(stdout, line);
});

Deno.test("mm doctor passes a sound set-up with the default checks", async () => {
  await using mm = new AgentScratch([call("ping", {})], { hooks: undefined });
  const { code, stdout } = await mm.run(["doctor", "-config", "agent.yaml"]);
  assert.equal(code, 0, stdout);
  assert.equal(stdout.match(/ok +hook/g)!.length, 3);
});

Deno.test("-json reports a file that cannot be read as an event", async () => {
  const { stdout, code } = await mm(["-config", "gone.yaml", "-json", "-p", "hi"]);
  assert.deepEqual([code, JSON.parse(stdout).type], [2, "error"]);
});
