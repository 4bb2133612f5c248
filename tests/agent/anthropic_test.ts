import assert from "node:assert/strict";
import { parseConversation } from "../../lib/agent/conversation_file.ts";
import { AgentScratch } from "../support/agent_run.ts";
import { type ChatRequest, eventStream, startChatServer } from "../support/chat_server.ts";
import { after, assertFitting, failing, HELLO, invalid, modelAt, ODD_CALLS } from "./model.ts";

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

const thinking = (thinking: string, signature: string): Block => [
  { type: "thinking", thinking: "", signature: "" },
  { type: "thinking_delta", thinking },
  { type: "signature_delta", signature },
];
const BOUND_ELSEWHERE = "messages.1.content.0: Invalid `signature` in `thinking` block. " +
  "The block is bound to a different conversation.";

/** Signs each thinking block with all that precedes its reply, and refuses one that stands behind anything else. */
function bindingServer(replies: Block[][]) {
  const issued: string[] = [];
  const seen = { refusals: 0, thinking: [] as number[] };
  const respond = ({ system, tools, messages }: ChatRequest) => {
    const before = (count: number) =>
      JSON.stringify(
        [system, tools, messages.slice(0, count)],
        (key, value) => key === "cache_control" ? undefined : value,
      );
    const sent = messages.flatMap(({ content }, at) =>
      (content as unknown as { signature?: string }[]).flatMap(({ signature }) => signature ? [{ signature, at }] : [])
    );
    if (sent.some(({ signature, at }) => issued[Number(signature)] !== before(at))) {
      return seen.refusals++, invalid(BOUND_ELSEWHERE);
    }
    seen.thinking.push(sent.length);
    const signature = String(issued.push(before(messages.length)) - 1);
    // A request for a summary has no tools.
    const blocks = tools || replies.length === 0 ? replies.shift() ?? [text("Done.")] : [text("Notes.")];
    return eventStream(events([thinking("Hm.", signature), ...blocks], "end_turn"));
  };
  return { respond, seen };
}

Deno.test("thinking goes back while all before it is the same, also after a resume, and not under a new system text", async () => {
  const { respond, seen } = bindingServer([[read("t1", "a")]]);
  await using mm = new AgentScratch(respond, { provider: "anthropic" }, { a: "first" });
  await mm.ask("Read a");
  await mm.ask("Again", ["-continue"]);
  mm.write({ "AGENTS.md": "Use tabs." });
  await mm.ask("Once more", ["-continue"]);
  assert.equal((await mm.ask("And last", ["-continue"])).stdout, "Done.\n");
  assert.deepEqual(seen, { refusals: 0, thinking: [0, 1, 2, 0, 1] });
});

Deno.test("the thinking of messages that a compaction keeps is left out", async () => {
  const { respond, seen } = bindingServer([[read("t1", "long")], [read("t2", "a")], [read("t3", "a")], [
    text("Done."),
  ]]);
  const overflow = (request: ChatRequest, index: number) =>
    index === 2 ? invalid("prompt is too long") : respond(request);
  await using mm = new AgentScratch(overflow, { provider: "anthropic" }, { long: "word ".repeat(300), a: "first" });
  assert.equal((await mm.ask("Read them")).stdout, "Done.\n");
  assert.match(JSON.stringify(mm.requests.at(-1)), /Notes\..*"t2".*"thinking".*"t3"/);
  assert.equal(seen.refusals, 0);
});

Deno.test("interleaved and redacted thinking goes back in its order, and only to the same model", async () => {
  const redacted: Block = [{ type: "redacted_thinking", data: "xyz" }];
  const blocks = [
    thinking("One.", "s1"),
    text("First."),
    read("t1", "a"),
    redacted,
    thinking("", "s2"),
    read("t2", "b"),
  ];
  const done = () => eventStream(events([text("Done.")], "end_turn"));
  await using server = startChatServer([eventStream(events(blocks, "tool_use")), done(), done()]);
  const { complete } = modelAt(server.url, { provider: "anthropic" });
  const next = after(HELLO, (await complete()).message);
  await complete(next);
  await modelAt(server.url, { provider: "anthropic", model: "other" }).complete(next);
  const [same, other] = server.requests.slice(1)
    .map(({ messages }) => (messages[1].content as unknown as { type: string }[]).map(({ type }) => type).join(" "));
  assert.equal(same, "thinking text tool_use redacted_thinking thinking tool_use");
  assert.equal(other, "text tool_use tool_use");
});

Deno.test("thinking that 0.1.0 saved is sent, and left out for good once the server refuses it", async () => {
  const block = { type: "thinking", thinking: "Old.", signature: "99" };
  const lines = [
    { type: "conversation", version: 1, id: "a", cwd: "/", created: "" },
    { type: "message", message: { role: "assistant", content: "Hi", calls: [], thinking: [block] } },
  ];
  const [entry] = parseConversation(lines.map((line) => JSON.stringify(line)).join("\n"), "saved").entries;
  assert.ok(entry.type === "message");
  const request = { ...HELLO, messages: [...HELLO.messages, entry.message, ...HELLO.messages] };
  const { respond, seen } = bindingServer([]);
  await using server = startChatServer(respond);
  const { complete } = modelAt(server.url, { provider: "anthropic" });
  await complete(request);
  await complete(request);
  assert.deepEqual(server.requests[0].messages[1].content, [block, { type: "text", text: "Hi" }]);
  assert.deepEqual(seen, { refusals: 1, thinking: [0, 0] });
});

Deno.test("a refusal is a failure, whatever it holds", async () => {
  await using server = startChatServer([eventStream(events([text("Sure"), read("t", "a")], "refusal"))]);
  await assert.rejects(modelAt(server.url, { provider: "anthropic" }).complete(), { kind: "declined" });
});

Deno.test("a picture is sent as an image block, to /v1/messages with or without /v1 in the address", async () => {
  await using server = startChatServer((_, __, path) => eventStream(events([text(path)], "end_turn")));
  const pictures = [{ mediaType: "image/png", data: "AAAA" } as const];
  for (const url of [server.url, `${server.url}/`, new URL(server.url).origin]) {
    const { complete } = modelAt(url, { provider: "anthropic" });
    const { message } = await complete({ ...HELLO, messages: [{ role: "user", content: "See", pictures }] });
    assert.equal(message.content, "/v1/messages");
  }
  const source = { type: "base64", media_type: "image/png", data: "AAAA" };
  assert.deepEqual(server.requests[0].messages[0].content![0], { type: "image", source });
});

const blocksIn = ({ messages }: ChatRequest, type: string) =>
  messages.flatMap(({ content }) => content as unknown as Record<string, unknown>[])
    .filter((block) => block.type === type);

Deno.test("the calls of another model get ids and names that Anthropic takes", async () => {
  await using server = startChatServer([eventStream(events([text("Done.")], "end_turn"))]);
  await modelAt(server.url, { provider: "anthropic" }).complete(ODD_CALLS);
  const answered = blocksIn(server.requests[0], "tool_result").map(({ tool_use_id }) => tool_use_id);
  assertFitting(blocksIn(server.requests[0], "tool_use"), answered, /^[\w-]+$/);
});

Deno.test("a failed call with no output is not sent as an empty error", async () => {
  await using server = startChatServer([eventStream(events([text("Done.")], "end_turn"))]);
  await modelAt(server.url, { provider: "anthropic" }).complete({
    ...HELLO,
    messages: [
      ...HELLO.messages,
      { role: "assistant", content: "", calls: [{ id: "t", name: "f", input: {} }] },
      { role: "tool", callId: "t", content: "", isError: true },
    ],
  });
  const [{ content, is_error }] = blocksIn(server.requests[0], "tool_result");
  assert.deepEqual([content, is_error], ["Error", true]);
});

Deno.test("an error in a plain 200 body is read", async () => {
  const error = { type: "invalid_request_error", message: "no such model" };
  await using server = startChatServer([Response.json({ type: "error", error })]);
  await assert.rejects(modelAt(server.url, { provider: "anthropic" }).complete(), /no such model/);
});
