import assert from "node:assert/strict";
import { AgentScratch, call } from "../support/agent_run.ts";
import { chunk, DONE } from "../support/chat_server.ts";
import { IDLE, openTerminal } from "./tmux.ts";

const CONFIG = ["-config", "agent.yaml"];
const KEY = "k3y-of-the-model-0123456789";

/** A reply whose pieces the test sends. */
function heldReply() {
  let stream: ReadableStreamDefaultController<string>;
  const body = new ReadableStream<string>({ start: (controller) => void (stream = controller) });
  const send = (event: object) => stream.enqueue(`data: ${JSON.stringify(event)}\n\n`);
  return {
    response: new Response(body.pipeThrough(new TextEncoderStream()), {
      headers: { "content-type": "text/event-stream" },
    }),
    say: (content: string) => send(chunk({ content })),
    end() {
      send(chunk({}, "stop"));
      stream.enqueue(DONE);
      stream.close();
    },
  };
}

Deno.test("Markdown is drawn as it streams, and a resize leaves each line on the screen once", async () => {
  const reply = heldReply();
  await using mm = new AgentScratch([reply.response]);
  await using terminal = await openTerminal(mm, CONFIG, { columns: 70, rows: 20 });
  await terminal.waitFor(IDLE);
  await terminal.keys("go", "Enter");
  const draft = "a draft that is wider than the window will be";
  reply.say("# Plan\n\nSome **bold** words.\n\n```python\nreturn 1\n```\n\n| Name | Size |\n|---|---|\n| a | 1 |\n");
  await terminal.keys(draft);
  await terminal.waitFor(/\nPlan\n\nSome bold words\.\n\n```python\nreturn 1\n.*│ a +│ 1 +│.*working.*will be$/s);
  await terminal.resize(30);
  await terminal.waitFor(/\n {2}.*will be$/);
  reply.say("| b | 2 |\n\nThe end.");
  reply.end();
  await terminal.waitFor(/│ b +│ 2 +│.*The end\.\n\n> a draft/s);
  const screen = await terminal.screen();
  for (const once of ["> go", "bold", "```python", "Name", "a draft"]) {
    assert.equal(screen.split(once).length, 2, screen);
  }
  assert.doesNotMatch(screen, /working/);
  assert.match((await terminal.screen("-e")).replaceAll("\x1b", ""), /\[35m(\[49m)?return/);
});

Deno.test("a reply hides nothing, obeys no escape and shows no key, and NO_COLOR leaves no colour", async () => {
  const text = `[click](http://a.example/) <!-- aside --> &#27;[31m \x1b[31m\x1b]0;title\x07 ${KEY}\n\n` +
    `[1]: http://b.example/\n\n| a |\n|---|\n| ${"wide ".repeat(30)}|\n\n${">".repeat(9000)} deep\n`;
  await using mm = new AgentScratch([text], { apiKeyEnv: "MODEL_KEY" });
  Object.assign(mm.env, { MODEL_KEY: KEY, NO_COLOR: "1" });
  await using terminal = await openTerminal(mm, CONFIG);
  await terminal.enter("go", /deep/);
  const screen = await terminal.screen("-e");
  const line = String.raw`click (http://a.example/) <!-- aside --> &#27;[31m \u{1b}[31m\u{1b}]0;title\u{7} [key]`;
  assert.ok(screen.includes(`${line}\n\n[1]: http://b.example/`), screen);
  assert.ok(!screen.includes("\x1b"));
});

Deno.test("a command's output shows while it runs, as plain text", async () => {
  const script = String.raw`printf '\033[31mone\033[0m \033[2J\033c%s\n10%%\r99%%\n' "$MY_TOKEN"
    until [ -e go ]; do sleep 0.1; done; echo two`;
  await using mm = new AgentScratch([call("bash", { command: "sh a.sh" }), "Done"], { allow: ["bash"] }, {
    "a.sh": script,
  });
  mm.env.MY_TOKEN = KEY;
  await using terminal = await openTerminal(mm, CONFIG);
  await terminal.waitFor(IDLE);
  await terminal.keys("go", "Enter");
  await terminal.waitFor(/> go\n● bash sh a\.sh\n {2}one \\u\{1b\}c\[key\]\n {2}99%\nworking/);
  mm.write({ go: "" });
  await terminal.waitFor(/a\.sh\n {2}one \\u\{1b\}c\[key\]\n {2}99%\n {2}two\nDone/);
});
