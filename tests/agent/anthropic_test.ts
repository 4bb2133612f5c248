import assert from "node:assert/strict";
import { AgentScratch } from "../support/agent_run.ts";
import { eventStream, startChatServer } from "../support/chat_server.ts";
import { failing, modelAt } from "./model.ts";

type Block = [start: object, ...deltas: object[]];

function events(blocks: Block[], stopReason: string) {
  return [
    { type: "message_start", message: { usage: { input_tokens: 7, cache_read_input_tokens: 100 } } },
    ...blocks.flatMap(([content_block, ...deltas], index) => [
      { type: "content_block_start", index, content_block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: stopReason }, usage: { output_tokens: 3 } },
    { type: "message_stop" },
  ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
}

const text = (text: string): Block => [{ type: "text", text: "" }, { type: "text_delta", text }];
const read = (id: string, path: string): Block => [
  { type: "tool_use", id, name: "read_file", input: {} },
  ...['{"path":', `"${path}"}`].map((partial_json) => ({ type: "input_json_delta", partial_json })),
];
const THINKING: Block = [
  { type: "thinking", thinking: "" },
  { type: "thinking_delta", thinking: "Two files." },
  { type: "signature_delta", signature: "sig" },
];

Deno.test("a turn with thinking and parallel calls goes through the real program", async () => {
  const script = [
    events([THINKING, read("t1", "a"), read("t2", "b")], "tool_use"),
    events([text("Done.")], "end_turn"),
  ];
  const keys = { provider: "anthropic", apiKeyEnv: "MY_KEY" };
  await using mm = new AgentScratch(script.map(eventStream), keys, { a: "first", b: "second" });
  const env = { MY_KEY: "key-1", ANTHROPIC_AUTH_TOKEN: "not-for-this-server", ANTHROPIC_CUSTOM_HEADERS: "x-other: 1" };
  assert.deepEqual(await mm.ask("Read both", [], { env }), { code: 0, stdout: "Done.\n", stderr: "" });

  const { system, messages: [, assistant, results] } = mm.requests[1];
  assert.match(String(system), /working directory/);
  assert.deepEqual(assistant.content, [
    { type: "thinking", thinking: "Two files.", signature: "sig" },
    { type: "tool_use", id: "t1", name: "read_file", input: { path: "a" } },
    { type: "tool_use", id: "t2", name: "read_file", input: { path: "b" } },
  ]);
  assert.match(JSON.stringify(results), /^\{"role":"user".*"t1".*first.*"t2".*second.*"cache_control"/);
  const headers = mm.chat.headers[0];
  assert.deepEqual(["x-api-key", "authorization", "x-other"].map((name) => headers.get(name)), ["key-1", null, null]);
});

Deno.test("overload, an error event and a cut stream are retried; cached tokens count", async () => {
  const overloaded = { type: "error", error: { type: "overloaded_error", message: "Overloaded" } };
  const whole = events([text("Hi")], "end_turn");
  await using server = startChatServer([
    eventStream([whole[0], `event: error\ndata: ${JSON.stringify(overloaded)}\n\n`]),
    eventStream(whole.slice(0, 3)),
    failing(529, overloaded),
    eventStream(whole),
  ]);
  const model = modelAt(server.url, { provider: "anthropic" });
  const { message, usage } = await model.complete();
  assert.deepEqual([message.content, usage], ["Hi", { inputTokens: 107, outputTokens: 3 }]);
  const reasons = model.events.flatMap((event) => event.type === "retry" ? event.reason : []);
  assert.match(reasons.join("|"), /error: Overloaded\|.*before its end\|.*529: Overloaded/);
});

Deno.test("an overflow names the window, and max_tokens stops calls", async () => {
  const error = { type: "invalid_request_error", message: "prompt is too long: 210000 tokens > 200000 maximum" };
  await using server = startChatServer([failing(400, { error }), eventStream(events([read("t", "a")], "max_tokens"))]);
  const { complete } = modelAt(server.url, { provider: "anthropic" });
  await assert.rejects(complete(), { kind: "overflow", contextWindow: 200000 });
  assert.match((await complete()).message.calls[0].problem!, /token limit/);
});

Deno.test("a block that comes whole, with no deltas, is taken", async () => {
  const use = { type: "tool_use", id: "t", name: "read_file", input: { path: "a" } };
  await using server = startChatServer([eventStream(events([[{ type: "text", text: "Hi" }], [use]], "tool_use"))]);
  const { message } = await modelAt(server.url, { provider: "anthropic" }).complete();
  assert.deepEqual([message.content, message.calls], ["Hi", [{ id: "t", name: "read_file", input: { path: "a" } }]]);
});
