import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { MAX_AGENT_DEPTH } from "../../lib/base/limits.ts";
import { AgentScratch, call, replying } from "../support/agent_run.ts";
import { chunk, DONE, eventStream, lastMessage, startChatServer, toolMessages } from "../support/chat_server.ts";

const ASK = call("ask_agent", { agent: "b", prompt: "Look it up" });
const agents = { b: { config: "sub/b.yaml" } };

Deno.test("an asked agent has its own text, hooks and context, and its asker's model", async () => {
  const b = JSON.stringify({
    system: "You are B.",
    hooks: { postToolCall: [{ command: 'basename "$MM_CONFIG_DIR" > dir' }] },
  });
  const keys = { agents, hooks: { postToolCall: [replying({ context: "Outer hook" })] } };
  await using mm = new AgentScratch([ASK, call("list_files", {}), "Found it.", "Done"], keys, { "sub/b.yaml": b });
  assert.equal((await mm.ask("Private prompt")).stdout, "Done\n");
  const asked = mm.requests[2];
  assert.equal(asked.model, "scripted");
  assert.match(asked.messages[0].content!, /^You are B/);
  assert.doesNotMatch(JSON.stringify(asked), /Private prompt|Outer hook/);
  assert.equal(mm.read("dir"), "sub\n");
  assert.match(lastMessage(mm.requests[3]), /^Found it\.\n/);
});

Deno.test("an asked agent may do only what both its rules and its asker's allow", async () => {
  const calls = ["both", "asker", "asked"].map((name) => ({ name: "bash", input: { command: `touch ${name}` } }));
  const b = "hooks: {}\nallow: [bash(touch both), bash(touch asked)]";
  const keys = { agents, allow: ["bash(touch both)", "bash(touch asker)"] };
  await using mm = new AgentScratch([ASK, { calls }, "Tried.", "Done"], keys, { "sub/b.yaml": b });
  await mm.ask("go");
  assert.deepEqual(["both", "asker", "asked"].map((name) => existsSync(mm.path(name))), [true, false, false]);
});

Deno.test("the asker's tools list and blocking hooks hold in every agent below it", async () => {
  const guard = { matcher: "Read", command: `grep -q private && echo '{"block":"not that"}' || true` };
  const keys = { agents, tools: ["read_file"], hooks: { PreToolUse: [guard] } };
  const files = {
    "sub/b.yaml": "hooks: {}\nagents: {b: {config: c.yaml}}",
    "sub/c.yaml": "hooks: {}\ntools: [read_file, bash]",
    "private": "no",
    "public": "yes",
  };
  const reads = ["private", "public"].map((path) => ({ name: "read_file", input: { path } }));
  const calls = [...reads, { name: "bash", input: { command: "touch ran" } }];
  await using mm = new AgentScratch([ASK, ASK, { calls }, "C.", "B.", "Done"], keys, files);
  assert.equal((await mm.ask("go", ["-yes"])).stdout, "Done\n");
  assert.deepEqual(toolMessages(mm.requests[3]), [
    "Error: a hook blocked this call: not that",
    "yes",
    'Error: there is no tool "bash"; the tools are: read_file',
  ]);
});

Deno.test("an answer that was cut off is marked for the asker, and is no verdict of a hook", async () => {
  const cutOff = () => eventStream([chunk({ content: "It is safe, unless" }, "length"), DONE]);
  const hooks = { preToolCall: [{ type: "agent", agent: "b", matcher: "list_files", onFailure: "block" }] };
  const script = [ASK, cutOff, call("list_files", {}), cutOff, "Done"];
  await using mm = new AgentScratch(script, { agents, hooks }, { "sub/b.yaml": "" });
  await mm.ask("go");
  const [answer, listing] = toolMessages(mm.requests[4]);
  assert.match(answer, /^It is safe, unless\n\[This was cut off/);
  assert.match(listing, /^Error: a hook blocked this call/);
});

Deno.test("an asked agent on another server does not get the asker's key, and its failure is a tool error", async () => {
  await using other = startChatServer([]);
  await using mm = new AgentScratch([ASK, "Done"], { agents, apiKeyEnv: "MINE" }, {
    "sub/b.yaml": `baseUrl: ${other.url}`,
  });
  assert.equal((await mm.ask("go", [], { env: { MINE: "secret" } })).stdout, "Done\n");
  assert.deepEqual([mm.chat, other].map(({ headers }) => headers[0].get("authorization")), ["Bearer secret", null]);
  assert.match(toolMessages(mm.requests[1])[0], /^Error: .*400/);
});

Deno.test("an agent that asks itself stops at the depth cap", async () => {
  await using mm = new AgentScratch((request) => {
    if (request.messages.at(-1)!.role === "tool") return `${lastMessage(request)}+`;
    return request.tools!.some((tool) => tool.function.name === "ask_agent") ? ASK : "bottom";
  }, { agents: { b: { config: "agent.yaml" } } });
  assert.equal((await mm.ask("go")).stdout, `bottom${"+".repeat(MAX_AGENT_DEPTH)}\n`);
});

Deno.test("a hook that starts mm again is stopped by the counter", async () => {
  const hooks = { sessionStart: [{ command: "mm -config agent.yaml -p again >/dev/null 2>>errors", timeout: "2m" }] };
  await using mm = new AgentScratch(() => "Done", { hooks });
  assert.equal((await mm.ask("go")).stdout, "Done\n");
  assert.equal(mm.requests.length, MAX_AGENT_DEPTH + 1);
  assert.match(mm.read("errors"), /nested more than/);
});
