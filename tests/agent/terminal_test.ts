import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { AgentScratch, call, replying } from "../support/agent_run.ts";
import { lastMessage } from "../support/chat_server.ts";
import { assertEnded, pidsIn, until } from "../support/processes.ts";
import { IDLE as PROMPT, openTerminal } from "./tmux.ts";

const CONFIG = ["-config", "agent.yaml"];
const QUESTION = /Allow\?.*:$/;

Deno.test("a conversation takes a paste, continued lines and history, and leaves the terminal as it was", async () => {
  await using mm = new AgentScratch((_, n) => `Answer ${n} \x1b[2J.`);
  await using terminal = await openTerminal(mm, CONFIG);
  await terminal.waitFor(PROMPT);
  await terminal.keys("See ");
  await terminal.paste("one\n\ttwo");
  await terminal.waitFor(/> See \[paste 1: 2 lines\]$/);
  await terminal.keys("Enter");
  await terminal.waitFor(/Answer 0 \\u\{1b\}\[2J\.\ntokens: 10 in, 5 out.*\n\n>$/);
  await terminal.keys("a\\", "Enter", "b", "Enter");
  await terminal.waitFor(/Answer 1.*>$/s);
  await terminal.keys("/new", "Enter");
  await terminal.waitFor(/mm -resume.*>$/s);
  await terminal.keys("C-d");
  await terminal.waitFor(/exit 0\nicanon$/);

  await using again = await openTerminal(mm, CONFIG);
  await again.waitFor(PROMPT);
  await again.keys("Up", "Up", "Up", "Enter");
  await again.waitFor(/Answer 2/);
  assert.deepEqual(mm.requests.map(lastMessage), ["See one\n\ttwo", "a\nb", "See one\n\ttwo"]);
});

Deno.test("approval shows the diff, takes no for an answer, and ignores what was typed ahead", async () => {
  const edit = call("write_file", { path: "a.txt", content: "new\n" });
  const script = [edit, edit, call("bash", { command: "touch one" }), call("bash", { command: "touch two" }), "Done"];
  const hooks = { userPrompt: [{ command: "sleep 0.5" }], stop: [replying({ context: "WARNING: look out" })] };
  await using mm = new AgentScratch(script, { hooks }, { "a.txt": "old\n" });
  await using terminal = await openTerminal(mm, CONFIG);
  await terminal.waitFor(PROMPT);
  await terminal.keys("go", "Enter", "y");
  await terminal.reply(/-old\n +\+new\n.*a\.txt\n +Allow\?.*:$/, "");
  await terminal.waitFor(/did not approve.*Allow\?/s);
  assert.equal(mm.read("a.txt"), "old\n");
  await terminal.reply(QUESTION, "y");
  await terminal.reply(/touch one\n +Allow\?.*:$/, "a");
  await terminal.waitFor(/Done\n┃ WARNING: look out.*> y$/s);
  assert.deepEqual([mm.read("a.txt"), existsSync(mm.path("two"))], ["new\n", true]);
});

Deno.test("Ctrl-C stops a command, a question and a silent model, but not the program", async () => {
  const silent = new Response(new ReadableStream());
  const script = [call("bash", { command: "sh wait.sh" }), call("bash", { command: "touch no" }), silent, "Still here"];
  await using mm = new AgentScratch(script, { allow: ["bash(sh wait.sh)"] }, {
    "wait.sh": "echo $$ > pids; sleep 600",
  });
  await using terminal = await openTerminal(mm, CONFIG);
  const stops = [
    () => pidsIn(mm.path("pids")),
    () => terminal.waitFor(QUESTION),
    () => terminal.waitFor(/> go\nworking/),
  ];
  for (const [index, reached] of stops.entries()) {
    await terminal.waitFor(PROMPT);
    await terminal.keys("go", "Enter");
    await until(() => mm.requests.length > index, "the model is asked");
    await reached();
    await terminal.keys("C-c");
    await terminal.waitFor(new RegExp(`(mm: interrupted.*){${index + 1}}>$`, "s"));
  }
  await assertEnded(mm.path("pids"));
  await terminal.keys("go", "Enter");
  await terminal.waitFor(/Still here.*>$/s);
  await terminal.keys("C-c");
  await terminal.waitFor(/again leaves\.\n\n>$/);
  await terminal.keys("C-c");
  await terminal.waitFor(/exit 0\nicanon$/);
  assert.ok(!existsSync(mm.path("no")));
});

Deno.test("trust is asked for once, and covers asked agents, deciders and hook scripts", async () => {
  const keys = {
    agents: { b: { config: "b/b.yaml" } },
    hooks: { stop: [{ command: 'sh "$MM_CONFIG_DIR/h.sh" >> log' }] },
  };
  const files = { "b/b.yaml": "system: B", "b/agent.decider.yaml": "decision:", "h.sh": "true" };
  await using mm = new AgentScratch(() => "Trusted", keys, files);
  for (const [reply, outcome] of [["n", /nothing ran.*exit 2/s], ["y", /Trusted.*exit 0\nicanon/s]] as const) {
    await using terminal = await openTerminal(mm, ["-p", "hi"]);
    await terminal.reply(/b\/b.yaml.*Trust these files/s, reply);
    await terminal.waitFor(outcome);
  }
  assert.equal(mm.requests.length, 1);
  for (const [name, text] of Object.entries(files)) {
    mm.write({ [name]: `${text} x` });
    assert.match((await mm.run(["-p", "hi"])).stderr, /has changed/, name);
    mm.write({ [name]: text });
  }
  assert.equal((await mm.run(["-p", "hi"])).stdout, "Trusted\n");
});
