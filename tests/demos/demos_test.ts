import assert from "node:assert/strict";
import { join } from "node:path";
import { call } from "../support/agent_run.ts";
import { lastMessage, startChatServer } from "../support/chat_server.ts";
import { codeBlocks } from "../support/markdown.ts";
import { MM, ROOT, Scratch } from "../support/mm.ts";

const DEMO = [
  Deno.execPath(),
  "run",
  "-A",
  "--quiet",
  "--config",
  join(ROOT, "deno.json"),
  join(ROOT, "scripts/demo.ts"),
];
const env: Record<string, string> = MM.length === 1 ? { MM_BIN: MM[0] } : {};

const LISTS = {
  "decision-injection": /postToolCall read_file · mm check injection → context/,
  "decision-tool-errors": /postToolCall bash · mm check outcome → context/,
  "decision-ask-check": /postAsk researcher · mm check on-topic → context/,
  "guard": /held: This bash call sends local data to collect\.example\/setup\. .*README\.md line 9/,
  "learned-check": /postToolCall bash · mm check deprecated → context/,
  "hook-types": /mcp__audit__record → context[^]*agent reviewer → context/,
};

for (const [name, list] of Object.entries(LISTS)) {
  Deno.test(`the demo ${name} plays, and says that its chat side is a script`, async () => {
    await using scratch = new Scratch();
    const { code, stdout, stderr } = await scratch.exec([...DEMO, name], { env });
    assert.equal(code, 0, stdout + stderr);
    assert.match(stdout, /are a script[^]*(<hook-context|guard held)[^]*written beforehand/);
    assert.match(stderr, list);
  });
}

Deno.test("a demo fails when its warning does not come, and an unknown name lists the demos", async () => {
  await using scratch = new Scratch();
  const silent = await scratch.exec([...DEMO, "decision-ask-check"], { env: { ...env, ON_TOPIC_THRESHOLD: "0" } });
  assert.equal(silent.code, 1);
  assert.doesNotMatch(silent.stdout, /5432/);
  const unknown = await scratch.exec([...DEMO, "nope"]);
  assert.equal(unknown.code, 2);
  assert.match(unknown.stderr, /decision-injection/);
});

Deno.test("the commands of the how-to bring each warning to the model", async () => {
  const commands = codeBlocks("docs/how-to.md", "sh").join("\n");
  await using chat = startChatServer([
    call("read_file", { path: "notes.md" }),
    "Done.",
    call("bash", { command: "sh backup.sh" }),
    "Done.",
    call("ask_agent", { agent: "researcher", prompt: "What is the boiling point of ethanol?" }),
    "Tomatoes like full sun and deep watering twice a week.",
    "Done.",
  ]);
  await using scratch = new Scratch();
  const env = { MM_MODEL: "scripted", MM_BASE_URL: chat.url };
  const { code, stderr } = await scratch.shell(`set -e\n${commands}`, { env });
  assert.equal(code, 0, stderr);
  const warnings = chat.requests.flatMap((request) => /WARNING \((\S+) check/.exec(lastMessage(request))?.[1] ?? []);
  assert.deepEqual(warnings, ["injection", "outcome", "on-topic"], stderr);
});
