// What users stored with a release opens whole in every later one.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { readAgentFile } from "../../lib/config/agent_file.ts";
import { parseDeciderFile } from "../../lib/config/decider_file.ts";
import { parseYaml } from "../../lib/config/yaml_file.ts";
import { openTerminal } from "../agent/tmux.ts";
import { lastMessage, startChatServer } from "../support/chat_server.ts";
import { jsonLines, ROOT, Scratch } from "../support/mm.ts";

const STORED = join(ROOT, "tests/fixtures/stored-0.1.0");
const HOSTS = ["claude", "codex", "gemini", "copilot", "cursor"];

/** The fixture as the home and the working folder, with its paths leading there. */
class Upgraded extends Scratch {
  readonly conversation: string;

  constructor() {
    super();
    cpSync(join(STORED, "home"), this.home, { recursive: true });
    cpSync(join(STORED, "project"), this.dir, { recursive: true });
    const only = (folder: string) => this.state(folder, readdirSync(this.state(folder))[0]);
    const record = this.state("trusted", createHash("sha256").update(this.path("agent.yaml")).digest("hex") + ".json");
    Deno.renameSync(only("trusted"), record);
    this.conversation = only("conversations");
    for (const path of [record, this.conversation]) {
      this.write({ [path]: this.read(path).replaceAll("/home/dev/project", this.dir) });
    }
  }

  state(...parts: string[]) {
    return join(this.env.XDG_STATE_HOME, "mm", ...parts);
  }
}

Deno.test("the trust record still holds, and the conversation goes on with every message", async () => {
  await using mm = new Upgraded();
  await using chat = startChatServer(["Still here."]);
  const before = mm.read(mm.conversation);
  const { code, stdout, stderr } = await mm.run(["-base-url", chat.url, "-continue", "-p", "And now?"]);
  assert.deepEqual([code, stdout], [0, "Still here.\n"], stderr);
  assert.doesNotMatch(stderr, /damaged|trust/);

  const entries = jsonLines(before);
  const compaction = entries.findIndex(({ type }) => type === "compacted");
  const saved = [...entries[compaction].messages, ...entries.slice(compaction + 1).map(({ message }) => message)];
  assert.deepEqual(
    chat.requests[0].messages.slice(1).map((
      { role, content, tool_calls = [] },
    ) => [role, content ?? "", tool_calls.length]),
    [...saved.map(({ role, content, calls = [] }) => [role, content, calls.length]), ["user", "And now?", 0]],
  );
  assert.ok(mm.read(mm.conversation).startsWith(before));

  mm.write({ "allow.sh": "echo changed\n" });
  assert.match((await mm.run(["-base-url", chat.url, "-p", "Again"])).stderr, /has changed since you trusted it/);
});

Deno.test("the messages before a compaction open too, with their reasoning and their hooks' context", async () => {
  await using mm = new Upgraded();
  await using chat = startChatServer(["Still here."]);
  const earlier = mm.read(mm.conversation).split('{"type":"compacted"')[0];
  mm.write({ [mm.conversation]: earlier });
  await mm.run(["-base-url", chat.url, "-resume", jsonLines(earlier)[0].id, "-p", "And now?"]);
  const sent = chat.requests[0].messages.slice(1, -1);
  assert.deepEqual(sent.map(({ content }) => content ?? ""), jsonLines(earlier).slice(1).map((e) => e.message.content));
  assert.equal(sent[1].reasoning_content, "The README first.");
});

Deno.test("the arrow keys find the prompt history, and adding to it loses nothing", async () => {
  await using mm = new Upgraded();
  await using chat = startChatServer(["Still here."]);
  const { prompts } = JSON.parse(mm.read(mm.state("history.json")));
  await using terminal = await openTerminal(mm, ["-base-url", chat.url]);
  await terminal.waitFor(/\n>$/);
  await terminal.keys("Up", "Up", "Up", "Enter");
  await terminal.waitFor(/Still here/);
  assert.equal(lastMessage(chat.requests[0]), "What is in\nnotes.txt?");
  assert.deepEqual(JSON.parse(mm.read(mm.state("history.json"))).prompts.toSorted(), prompts.toSorted());
});

Deno.test("hooks status counts every run in the log, and finds the entries in each agent's settings", async () => {
  await using mm = new Upgraded();
  const { stdout } = await mm.run(["hooks", "status"]);
  assert.match(stdout, /4 clean, 6 warned, 1 not checked, 1 skipped/);
  for (const host of HOSTS) {
    for (const whom of ["you", "this project"]) {
      assert.match(stdout, new RegExp(`^${host}: installed for ${whom} `, "m"));
    }
  }
});

Deno.test("the installed lines still warn, and uninstall removes them and nothing else", async () => {
  await using mm = new Upgraded();
  const { command } = JSON.parse(mm.read(".gemini/settings.json")).hooks.AfterTool[0].hooks[0];
  const stdin = JSON.stringify({
    hook_event_name: "AfterTool",
    tool_name: "read_file",
    tool_input: { file_path: "README.md" },
    tool_response: { llmContent: jsonLines(mm.read(mm.conversation))[3].message.content.split("<hook")[0] },
  });
  assert.match((await mm.shell(command, { stdin })).stdout, /WARNING \(injection check/);

  const script = HOSTS.map((host) => `mm hooks uninstall ${host} && mm hooks uninstall ${host} --project`).join(" && ");
  assert.equal((await mm.shell(script)).code, 0);
  assert.equal((await mm.shell("grep -rl --include='*.json' -e --hook . ~/.c[lou]* ~/.gemini")).stdout, "");
  assert.ok(!existsSync(join(mm.home, ".copilot/hooks/mm.json")));
  assert.deepEqual(JSON.parse(mm.read(join(mm.home, ".claude/settings.json"))), {
    model: "opus",
    hooks: { PostToolUse: [{ matcher: "Edit", hooks: [{ type: "command", command: "prettier --write ." }] }] },
  });
});

Deno.test("agent files load with every key", async () => {
  assert.equal((await readAgentFile(join(STORED, "configs/init.agent.yaml"))).model, "qwen3.5:4b");
  const file = await readAgentFile(join(STORED, "configs/every-key.agent.yaml"));
  assert.deepEqual([file.timeout, file.contextWindow, file.maxTurns, file.tools?.length], [20_000, 32768, 7, 9]);
  assert.deepEqual(Object.keys(file.mcpServers!), ["audit", "docs"]);
  const hooks = Object.values(file.hooks!).flat();
  assert.equal(hooks.length, 9);
  assert.deepEqual(new Set(hooks.map(({ type }) => type)), new Set(["command", "http", "prompt", "mcp_tool", "agent"]));
});

Deno.test("a decider file loads with every key", () => {
  const path = join(STORED, "configs/every-key.decider.yaml");
  const file = parseDeciderFile(parseYaml(Deno.readTextFileSync(path), path));
  assert.deepEqual([file.provider, file.model, file.timeout], ["logprobs", "nimble", 20_000]);
  assert.deepEqual(Object.values(file.questions).map(({ type }) => type), ["noul", "choice", "score"]);
  assert.deepEqual(Object.values(file.checks).map(({ flagWhen }) => flagWhen), [
    { atLeast: 0.8 },
    { below: 0.2, choice: ["sales"] },
    { atLeast: 0.7, level: 2 },
  ]);
});
