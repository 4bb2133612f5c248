// The ways in which OpenAI-compatible servers stray from the protocol, each over a real connection.
import assert from "node:assert/strict";
import type { ChatError } from "../../lib/agent/chat/chat_error.ts";
import { chunk, DONE, eventStream, type Reply, startChatServer } from "../support/chat_server.ts";
import { after, failing, HELLO, invalid, modelAt } from "./model.ts";

const piece = (index: unknown, id: unknown, name: unknown, args: unknown) =>
  chunk({ tool_calls: [{ index, id, function: { name, arguments: args } }] });
const END = [chunk({}, "stop"), DONE];
const none = undefined;

async function replyTo(...script: Reply[]) {
  await using server = startChatServer(script);
  const { complete, events } = modelAt(server.url);
  return { ...await complete(), events, requests: server.requests };
}

/** The request that follows a reply, once that is in the history. */
async function replayOf(events: (object | string)[]) {
  await using server = startChatServer([eventStream(events), "ok"]);
  const { complete } = modelAt(server.url);
  const { message } = await complete();
  await complete(after(HELLO, message));
  return { message, sent: server.requests[1].messages.slice(2) };
}

const TWO_CALLS = {
  "the baseline, interleaved": [
    piece(0, "a", "f", '{"x"'),
    piece(1, "b", "g", '{"y"'),
    piece(0, none, none, ":1}"),
    piece(1, none, none, ":2}"),
  ],
  "index missing": [piece(none, "a", "f", '{"x"'), piece(none, none, none, ":1}"), piece(none, "b", "g", '{"y":2}')],
  "index 0 for every call": [piece(0, "a", "f", '{"x":1}'), piece(0, "b", "g", '{"y"'), piece(0, none, none, ":2}")],
  "index starting at 1": [piece(1, "a", "f", '{"x":1}'), piece(2, "b", "g", '{"y":2}')],
  "empty or null id and name on later pieces": [
    piece(0, "a", "f", ""),
    piece(0, "", "", '{"x":1}'),
    piece(1, "b", "g", '{"y"'),
    piece(1, null, null, ":2}"),
  ],
  "id and name repeated on every piece": [
    piece(0, "a", "f", '{"x"'),
    piece(0, "a", "f", ":1}"),
    piece(1, "b", "g", '{"y":2}'),
  ],
  "neither index nor id": [piece(none, none, "f", '{"x":1}'), piece(none, none, "g", '{"y":2}')],
  "one id for every call": [piece(0, "a", "f", '{"x":1}'), piece(1, "a", "g", '{"y":2}')],
  "arguments as an object": [piece(0, "a", "f", { x: 1 }), piece(1, "b", "g", { y: 2 })],
};
for (const [quirk, pieces] of Object.entries(TWO_CALLS)) {
  Deno.test(`calls are assembled and sent back as strings, despite finish_reason stop: ${quirk}`, async () => {
    const { sent: [assistant, ...results] } = await replayOf([...pieces, ...END]);
    const calls = assistant.tool_calls!;
    assert.deepEqual(calls.map((call) => call.function), [
      { name: "f", arguments: '{"x":1}' },
      { name: "g", arguments: '{"y":2}' },
    ]);
    assert.ok(calls[0].id && calls[1].id && calls[0].id !== calls[1].id);
    assert.deepEqual(results.map((result) => result.tool_call_id), calls.map(({ id }) => id));
  });
}

Deno.test("empty arguments are {}", async () => {
  const { message } = await replyTo(eventStream([piece(0, "a", "f", ""), ...END]));
  assert.deepEqual(message.calls, [{ id: "a", name: "f", input: {} }]);
});

Deno.test("a call with no arguments does not swallow the next, where only their names differ", async () => {
  for (const id of [none, "a"]) {
    const { message } = await replyTo(eventStream([piece(0, id, "f", ""), piece(0, id, "g", '{"y":2}'), ...END]));
    assert.deepEqual(message.calls.map(({ name, input }) => [name, input]), [["f", {}], ["g", { y: 2 }]]);
  }
});

Deno.test("broken arguments are replayed as {}, and the call is marked", async () => {
  const { message, sent } = await replayOf([piece(0, "a", "f", '{"x": '), ...END]);
  assert.match(message.calls[0].problem!, /not a JSON object.*\{"x":/);
  assert.equal(sent[0].tool_calls![0].function.arguments, "{}");
});

Deno.test("after finish_reason length, no call may run", async () => {
  const { message } = await replyTo(eventStream([piece(0, "a", "f", "{}"), chunk({}, "length"), DONE]));
  assert.match(message.calls[0].problem!, /token limit/);
});

for (const field of ["reasoning", "reasoning_content"]) {
  Deno.test(`${field} stays out of the answer, and goes back under its own name`, async () => {
    const { sent } = await replayOf([
      chunk({ [field]: "Hm" }),
      chunk({ [field]: "m." }),
      chunk({ content: "4" }),
      ...END,
    ]);
    assert.deepEqual(sent, [{ role: "assistant", content: "4", [field]: "Hmm." }]);
  });
}

Deno.test("a leading think block is stripped, with its tags split across chunks", async () => {
  const parts = ["\n<thi", "nk>plan</th", "ink>\n\nUse ", "<think> tags."];
  const { message, events } = await replyTo(eventStream([...parts.map((content) => chunk({ content })), ...END]));
  assert.equal(message.content, "Use <think> tags.");
  assert.equal(events.map((event) => event.type === "text" ? event.text : "").join(""), message.content);
});

Deno.test("a call inside the reasoning is reported and not run", async () => {
  await assert.rejects(replyTo({ reasoning: '<tool_call>{"name":"bash"}</tool_call>' }), /inside its reasoning/);
});

Deno.test("thinking that used the whole budget is an error, not an empty answer", async () => {
  await assert.rejects(replyTo(eventStream([chunk({ reasoning: "Hm" }), chunk({}, "length"), DONE])), /token limit/);
});

Deno.test("comment lines are skipped, and CRLF is taken", async () => {
  const data = `data: ${JSON.stringify(chunk({ content: "Hi" }))}\r\n\r\n`;
  assert.equal((await replyTo(eventStream([": PROCESSING\n\n", data, ":\n\n", ...END]))).message.content, "Hi");
});

const PARTIAL = chunk({ content: "Half an" });
const FAILURES: Record<string, [Response, RegExp]> = {
  "an error chunk with no choices": [eventStream([PARTIAL, { error: { message: "boom" } }, DONE]), /boom/],
  "an error beside choices": [eventStream([{ ...chunk({}, "stop"), error: "boom" }, DONE]), /boom/],
  "event: error": [eventStream([PARTIAL, 'event: error\ndata: {"message":"boom"}\n\n']), /boom/],
  "older llama.cpp's error field": [eventStream([PARTIAL, 'error: {"message":"boom"}\n\n', DONE]), /boom/],
  "an error that is no event": [eventStream([PARTIAL, '{"error":{"message":"boom"}}\n\n', DONE]), /boom/],
  "an error in a plain 200 body": [Response.json({ error: { message: "boom" } }), /boom/],
  "DeepSeek's lack of resources": [eventStream([PARTIAL, chunk({}, "insufficient_system_resource"), DONE]), /resource/],
  "finish_reason error": [eventStream([PARTIAL, chunk({}, "error"), DONE]), /broke its reply off/],
  "a stream that just stops": [eventStream([PARTIAL]), /stopped before its end/],
  "an empty chunk and then the end": [eventStream([PARTIAL, chunk({ content: "" })]), /stopped before its end/],
  "a plain-text error body": [failing(503, "model is loading"), /503: model is loading/],
  "too many requests": [failing(429, { detail: "slow down" }), /429: slow down/],
};
for (const [quirk, [response, reason]] of Object.entries(FAILURES)) {
  Deno.test(`the reply starts over after ${quirk}`, async () => {
    const { message, events } = await replyTo(response, "Whole.");
    assert.equal(message.content, "Whole.");
    assert.match(events.find((event) => event.type === "retry")!.reason, reason);
  });
}

Deno.test("either finish_reason or [DONE] ends a reply", async () => {
  for (const end of END) assert.equal((await replyTo(eventStream([PARTIAL, end]))).message.content, "Half an");
});

Deno.test("usage is asked for, read after the finish chunk, and optional", async () => {
  const { usage, requests } = await replyTo({ text: "Hi", promptTokens: 42 });
  assert.deepEqual(requests[0].stream_options, { include_usage: true });
  assert.deepEqual(usage, { inputTokens: 42, outputTokens: 5 });
  assert.equal((await replyTo(eventStream([PARTIAL, ...END]))).usage, undefined);
});

Deno.test("a server that does not stream is understood", async () => {
  const message = { content: "Hi", tool_calls: ["f", "g"].map((name) => ({ function: { name, arguments: "" } })) };
  const reply = await replyTo(Response.json({ choices: [{ message, finish_reason: "tool_calls" }] }));
  assert.deepEqual([reply.message.content, ...reply.message.calls.map(({ name }) => name)], ["Hi", "f", "g"]);
});

Deno.test("the token limit's key is the user's choice, and null removes a field", async () => {
  await using server = startChatServer(["a", "b"]);
  await modelAt(server.url).complete();
  await modelAt(server.url, { request: { max_completion_tokens: 9, stream_options: null } }).complete();
  assert.deepEqual(Object.keys(server.requests[0]), ["messages", "model", "stream", "stream_options"]);
  assert.deepEqual(Object.keys(server.requests[1]), ["messages", "model", "stream", "max_completion_tokens"]);
});

const LLAMA = { error: { type: "exceed_context_size_error", message: "too much", n_prompt_tokens: 5000, n_ctx: 4096 } };
const OVERFLOWS: Record<string, [Response, number?]> = {
  "llama.cpp": [failing(400, LLAMA), 4096],
  "older llama.cpp": [failing(500, { error: { message: "the request exceeds the available context size" } })],
  "llama.cpp under 200": [eventStream([LLAMA]), 4096],
  "OpenAI, by code": [failing(400, { error: { code: "context_length_exceeded", message: "no" } })],
  "OpenAI, by text": [failing(400, { error: { message: "Your input exceeds the context window" } })],
  "vLLM": [failing(400, { message: "This model's maximum context length is 8192 tokens" }), 8192],
  "LM Studio, as an event": [eventStream(['event: error\ndata: "prompt does not fit in context length"\n\n'])],
  "LM Studio, as an error": [failing(400, { error: "tokens to keep is greater than the context length" })],
  "LM Studio, as an empty reply": [eventStream(END)],
  "Ollama, input": [failing(400, "input is longer than the context length")],
  "Gemini": [
    failing(400, [{
      error: { message: "The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)." },
    }]),
    1048575,
  ],
  "xAI": [
    failing(400, { error: "This model's maximum prompt length is 131072 but the request contains 537812 tokens." }),
    131072,
  ],
  "Kimi": [invalid("Invalid request: Your request exceeded model token limit: 262144 (requested: 291351)"), 262144],
  "Together": [invalid("The input (140000 tokens) is longer than the model's context length (131072 tokens)."), 131072],
  "Bedrock": [failing(400, { message: "Input is too long for requested model." })],
  "Groq": [invalid("Please reduce the length of the messages or completion.")],
  "Ollama, prompt": [failing(400, { error: "prompt too long" })],
};
for (const [server, [response, window]] of Object.entries(OVERFLOWS)) {
  Deno.test(`an overflow is recognised and not retried: ${server}`, async () => {
    await using chat = startChatServer([response]);
    const long = { ...HELLO, messages: [{ role: "user", content: "word ".repeat(2000) } as const] };
    const error: ChatError = await modelAt(chat.url).complete(long).catch((error) => error);
    assert.deepEqual([error.kind, error.contextWindow, chat.requests.length], ["overflow", window, 1]);
  });
}

Deno.test("retries end, and a refusal gets none", async () => {
  for (const [status, attempts] of [[500, 5], [400, 1], [401, 1]]) {
    await using server = startChatServer(() => failing(status, "no"));
    await assert.rejects(modelAt(server.url).complete(), new RegExp(`answered ${status}: no`));
    assert.equal(server.requests.length, attempts);
  }
});

Deno.test("waits grow, and a signal ends one", async () => {
  const stop = new AbortController();
  await using server = startChatServer(() => new Response("no", { status: 500 }));
  const { complete, events } = modelAt(server.url);
  const watch = setInterval(() => events.length >= 2 && stop.abort(new Error("stopped")), 10);
  await assert.rejects(complete(HELLO, stop.signal), /stopped/);
  clearInterval(watch);
  const [first, second] = events.flatMap((event) => event.type === "retry" ? event.waitMs : []);
  assert.ok(second > first && first > 0);
});

Deno.test("a reply without end is given up, in its text or in a call", async () => {
  const filler = "x".repeat(100_000);
  for (const part of [chunk({ content: filler }), piece(0, "a", "f", filler)]) {
    const bytes = new TextEncoder().encode(`data: ${JSON.stringify(part)}\n\n`);
    await assert.rejects(
      replyTo(new Response(new ReadableStream({ pull: (body) => body.enqueue(bytes) }))),
      /does not end/,
    );
  }
});

Deno.test("a body that is not streamed has a limit too, as a reply or as an error", async () => {
  const bytes = new Uint8Array(2 ** 20).fill(32);
  for (const status of [200, 400]) {
    const body = ReadableStream.from(Array(20).fill(bytes));
    const headers = { "content-type": "application/json" };
    await assert.rejects(replyTo(new Response(body, { status, headers })), /does not end/);
  }
});

Deno.test("a connection that is cut in mid-reply is tried again", async () => {
  const body = new ReadableStream({
    start: (stream) => stream.enqueue(new TextEncoder().encode(`data: ${JSON.stringify(PARTIAL)}\n\n`)),
    pull: (stream) => new Promise((resolve) => setTimeout(resolve, 50)).then(() => stream.error("cut on purpose")),
  });
  const { message, events } = await replyTo(new Response(body), "Whole.");
  assert.deepEqual([message.content, events.filter(({ type }) => type === "retry").length], ["Whole.", 1]);
});

Deno.test("a stream that falls silent is given up", async () => {
  const body = new ReadableStream({ start: (stream) => stream.enqueue(new TextEncoder().encode(": wait\n\n")) });
  await using server = startChatServer([new Response(body)]);
  await assert.rejects(modelAt(server.url, { timeout: 300 }).complete(), /silent for 300ms/);
});

Deno.test("a key that the server quotes stays out of the error, and a redirect is not followed", async () => {
  await using other = startChatServer(["ok"]);
  const redirect = Response.redirect(`${other.url}/chat/completions`, 307);
  await using server = startChatServer([failing(401, "bad key sk-secret-1234"), redirect]);
  const { complete } = modelAt(server.url, { apiKey: "sk-secret-1234" });
  await assert.rejects(complete(), /bad key \[key\]/);
  await assert.rejects(complete(), /correct baseUrl/);
  assert.equal(other.requests.length, 0);
});

Deno.test("no part of a key is shown where a long error is cut, nor the query of a redirect", async () => {
  const apiKey = `secret-${"1234".repeat(30)}`;
  const redirect = new Response(null, { status: 308, headers: { location: "/v2/chat/completions?key=secret" } });
  await using server = startChatServer([failing(401, `${"bad ".repeat(80)}key ${apiKey}`), redirect]);
  const { complete } = modelAt(server.url, { apiKey });
  await assert.rejects(complete(), /bad key …\. Check the key/);
  await assert.rejects(complete(), /moved to \/v2\/chat\/completions; correct/);
});

Deno.test("a server that hangs up on the very first request is tried again", async () => {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const stop = new AbortController();
  const { complete, events } = modelAt(`http://127.0.0.1:${listener.addr.port}/v1`);
  const ended = assert.rejects(complete(undefined, stop.signal), { name: "AbortError" });
  const first = await listener.accept();
  await first.read(new Uint8Array(4096));
  first.close();
  using _second = await Promise.race([listener.accept(), ended]);
  stop.abort();
  await ended;
  assert.match(JSON.stringify(events), /"retry".*hung up/);
});

Deno.test("a response is read on past [DONE], which keeps its connection, and is dropped if it never ends", async () => {
  const dropped = Promise.withResolvers<void>();
  let isDropped = false;
  const body = new ReadableStream({
    start: (stream) => stream.enqueue(new TextEncoder().encode(`data: ${JSON.stringify(PARTIAL)}\n\n${DONE}`)),
    cancel: () => (isDropped = true, dropped.resolve()),
  });
  await using server = startChatServer([new Response(body), "Next."]);
  const { complete } = modelAt(server.url);
  await complete();
  await new Promise((resolve) => setTimeout(resolve, 50));
  assert.equal(isDropped, false);
  await dropped.promise;
  assert.equal((await complete()).message.content, "Next.");
});
