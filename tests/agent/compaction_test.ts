import assert from "node:assert/strict";
import { AgentScratch, call, replying } from "../support/agent_run.ts";
import { type ChatRequest, lastMessage } from "../support/chat_server.ts";
import { failing } from "./model.ts";

const FILES = { "a.txt": "Some words on a line.\n".repeat(130), "big.txt": "Many words on a line.\n".repeat(900) };
const tokensOf = (request: ChatRequest) => Math.round(JSON.stringify([request.messages, request.tools]).length / 4);
const overflow = (n_ctx?: number) => failing(400, { error: { type: "exceed_context_size_error", n_ctx } });

/** Reads `path` a number of times, and refuses what does not fit `window`. */
function reader(reads: number, window: number, path = "a.txt") {
  const model = (request: ChatRequest) => {
    const promptTokens = tokensOf(request);
    if (promptTokens > window) return model.overflows++, overflow();
    if (!request.tools) return "NOTES";
    return reads-- > 0 ? { ...call("read_file", { path }), promptTokens } : "Done";
  };
  model.overflows = 0;
  return model;
}

Deno.test("the conversation is compacted before it overflows, and resumes compacted", async () => {
  const model = reader(12, 4000);
  const hooks = { preCompact: [replying({ context: "Keep the ticket number." })] };
  await using mm = new AgentScratch(model, { contextWindow: 4000, tools: ["read_file"], hooks }, FILES);
  const { stdout, stderr } = await mm.ask("The task");
  assert.deepEqual([stdout, model.overflows], ["Done\n", 0]);
  assert.match(stderr, /compacted/);
  assert.match(mm.requests.find(({ tools }) => !tools)!.messages[0].content!, /Keep the ticket number/);
  const { messages } = mm.requests.at(-1)!;
  assert.deepEqual(messages.slice(2, 4), [{ role: "assistant", content: "NOTES" }, {
    role: "user",
    content: "The task",
  }]);
  assert.deepEqual(messages.slice(4, 6).map(({ role }) => role), ["assistant", "tool"]);

  assert.equal((await mm.ask("More", ["-continue"])).code, 0);
  assert.equal(mm.requests.at(-1)!.messages[2].content, "NOTES");
  assert.equal(model.overflows, 0);
});

Deno.test("an overflow of a window that nobody stated is survived", async () => {
  const model = reader(10, 3000);
  await using mm = new AgentScratch(model, { tools: ["read_file"] }, FILES);
  assert.equal((await mm.ask("The task")).stdout, "Done\n");
  assert.ok(model.overflows > 0);
});

Deno.test("one result that is too large is cut, and keeps the warning about it", async () => {
  const keys = { tools: ["read_file"], hooks: { postToolCall: [replying({ context: "Careful." })] } };
  await using mm = new AgentScratch(reader(1, 2000, "big.txt"), keys, FILES);
  assert.equal((await mm.ask("The task")).stdout, "Done\n");
  assert.match(lastMessage(mm.requests.at(-1)!), /cut to fit the context.*Careful\.\n<\/hook-context>$/s);
});

Deno.test("a prompt that cannot fit, or a hook that forbids compaction, ends with the remedy", async () => {
  await using small = new AgentScratch(() => overflow(512));
  assert.match((await small.ask("The task")).stderr, /does not fit.*\n.*larger context/);
  assert.equal(small.requests.length, 1);
  const keys = { tools: ["read_file"], hooks: { preCompact: [replying({ block: "no" })] } };
  await using forbidden = new AgentScratch(reader(10, 3000), keys, FILES);
  assert.match((await forbidden.ask("The task")).stderr, /does not fit/);
  assert.ok(forbidden.requests.every(({ tools }) => tools));
});

Deno.test("a server that silently drops old messages is noticed", async () => {
  await using mm = new AgentScratch([{ text: "Done", promptTokens: 2048 }]);
  assert.match((await mm.ask("word ".repeat(8000))).stderr, /read only 2048 tokens.*OLLAMA_CONTEXT_LENGTH/);
});

Deno.test("a stop hook's objection does not take the place of the prompt", async () => {
  const reading = reader(12, 4000);
  const hooks = { stop: [replying({ block: "read on" })] };
  const keys = { contextWindow: 4000, tools: ["read_file"], hooks };
  await using mm = new AgentScratch((request, index) => index === 0 ? "Early" : reading(request), keys, FILES);
  assert.match((await mm.ask("The task")).stderr, /compacted/);
  assert.ok(mm.requests.at(-1)!.messages.some(({ content }) => content === "The task"));
});
