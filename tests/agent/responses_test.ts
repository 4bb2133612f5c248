// OpenAI's Responses API, and when mm uses it.
import assert from "node:assert/strict";
import { firstApi } from "../../lib/agent/chat/apis.ts";
import { AgentScratch } from "../support/agent_run.ts";
import { type ChatRequest, eventStream, startChatServer } from "../support/chat_server.ts";
import { after, assertFitting, HELLO, invalid, modelAt, ODD_CALLS, settingsFor } from "./model.ts";

type Item = Record<string, unknown>;

const REASONING = { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "gAAA" };
const CALL = { type: "function_call", id: "fc_1", call_id: "c1", name: "read_file", arguments: '{"path":"a"}' };
const saying = (text: string, more = {}) => ({
  type: "message",
  id: "msg_1",
  content: [{ type: "output_text", text }],
  ...more,
});
const USE_RESPONSES = "Function tools with reasoning_effort are not supported for m in /v1/chat/completions. " +
  "To use function tools, use /v1/responses or set reasoning_effort to 'none'.";

function events(items: Item[], cutBy?: string) {
  const response = { incomplete_details: cutBy && { reason: cutBy }, usage: { input_tokens: 9, output_tokens: 4 } };
  return [
    { type: "response.created", response: { error: null } },
    ...items.flatMap((item) => [
      ...(item.content as Item[] ?? []).map(({ text }) => ({ type: "response.output_text.delta", delta: text })),
      { type: "response.output_item.done", item },
    ]),
    { type: cutBy ? "response.incomplete" : "response.completed", response },
  ];
}

function openAi(request: ChatRequest, _: number, path: string) {
  if (path !== "/v1/responses") return invalid(USE_RESPONSES);
  const unknown = ["messages", "reasoning_effort", "max_tokens", "max_completion_tokens"].find((key) => key in request);
  if (unknown) return invalid(`Unsupported parameter: '${unknown}'.`);
  const input = request.input as Item[];
  if (input.some(({ id, encrypted_content }) => id && !encrypted_content)) {
    return invalid("Item not found. Items are not persisted when `store` is set to false.", 404);
  }
  const hasResult = input.some(({ type }) => type === "function_call_output");
  const bare = { type: "reasoning", id: "rs_2", summary: [] };
  return eventStream(
    events(hasResult ? [bare, saying("Done.")] : [REASONING, saying("Looking.", { phase: "commentary" }), CALL]),
  );
}

Deno.test("a server that refuses tools on Chat Completions is asked through Responses from then on", async () => {
  const request = { reasoning_effort: "high", max_completion_tokens: 99, temperature: 1 };
  await using mm = new AgentScratch(openAi, { request, apiKeyEnv: "KEY", tools: ["read_file"] }, { a: "first" });
  const { code, stdout, stderr } = await mm.ask("Read a", [], { env: { KEY: "key-1" } });
  assert.deepEqual([code, stdout, mm.requests.length], [0, "Done.\n", 3]);
  assert.match(stderr, /api: responses/);
  const { input, instructions, tools, ...rest } = mm.requests[2];
  assert.deepEqual(input, [
    { role: "user", content: [{ type: "input_text", text: "Read a" }] },
    REASONING,
    { role: "assistant", content: "Looking.", phase: "commentary" },
    { type: "function_call", call_id: "c1", name: "read_file", arguments: '{"path":"a"}' },
    { type: "function_call_output", call_id: "c1", output: "first" },
  ]);
  assert.match(JSON.stringify([instructions, tools]), /working directory.*"name":"read_file".*"strict":false/);
  const own = { reasoning: { effort: "high" }, max_output_tokens: 99, temperature: 1 };
  assert.deepEqual(rest, { model: "scripted", store: false, stream: true, ...own });
  assert.equal(mm.chat.headers[2].get("authorization"), "Bearer key-1");
});

Deno.test("with api: responses it is asked so at once, and a resumed conversation has its reasoning", async () => {
  await using mm = new AgentScratch(openAi, { api: "responses" }, { a: "first" });
  await mm.ask("Read a");
  assert.deepEqual(await mm.ask("Again", ["-continue"]), { code: 0, stdout: "Done.\n", stderr: "" });
  assert.deepEqual([mm.requests.length, (mm.requests[2].input as Item[])[1]], [3, REASONING]);
});

Deno.test("with api: completions the refusal is reported", async () => {
  await using server = startChatServer(openAi);
  await assert.rejects(modelAt(server.url, { api: "completions" }).complete(), /use \/v1\/responses/);
});

Deno.test("Responses comes first only at OpenAI's own address, for a request that it can express", () => {
  const own = "https://api.openai.com/v1";
  const apis = [
    settingsFor(own),
    settingsFor(own, { request: { seed: null } }),
    settingsFor(own, { request: { seed: 1 } }),
    settingsFor(own, { api: "completions" }),
    settingsFor("https://models.example/v1"),
  ].map(firstApi);
  assert.deepEqual(apis, ["responses", "responses", "completions", "completions", "completions"]);
});

Deno.test("reasoning that another account encrypted is left out", async () => {
  const refusal = invalid("The encrypted content gAAA could not be verified.");
  await using server = startChatServer([eventStream(events([REASONING, CALL])), refusal, openAi]);
  const { complete } = modelAt(server.url, { api: "responses" });
  assert.equal((await complete(after(HELLO, (await complete()).message))).message.content, "Done.");
  assert.doesNotMatch(JSON.stringify(server.requests[2]), /gAAA/);
});

Deno.test("each way for a response to end is told apart", async () => {
  const failed = (code: string) =>
    eventStream([{ type: "response.failed", response: { error: { code, message: "No." } } }]);
  await using server = startChatServer([
    failed("server_error"),
    eventStream(events([saying("Half")]).slice(0, -1)),
    eventStream(events([CALL], "max_output_tokens")),
    failed("context_length_exceeded"),
    eventStream(events([CALL], "content_filter")),
    eventStream(events([{ type: "message", content: [{ type: "refusal", refusal: "I will not." }] }, CALL])),
  ]);
  const { complete, events: seen } = modelAt(server.url, { api: "responses" });
  const { message, usage } = await complete();
  assert.equal(seen.map(({ type }) => type).join(" "), "retry text retry");
  assert.match(message.calls[0].problem!, /token limit/);
  assert.deepEqual(usage, { inputTokens: 9, outputTokens: 4 });
  await assert.rejects(complete(), { kind: "overflow" });
  await assert.rejects(complete(), { kind: "declined" });
  await assert.rejects(complete(), /refused to answer.*I will not/);
});

Deno.test("an incomplete response is cut off whatever its reason, and keeps the item that it did not finish", async () => {
  const unfinished = [
    { type: "response.output_item.done", item: REASONING },
    { type: "response.incomplete", response: { output: [REASONING, saying("Half")] } },
  ];
  await using server = startChatServer([events([CALL], "reasoning_deadline_exceeded"), unfinished].map(eventStream));
  const { complete } = modelAt(server.url, { api: "responses" });
  assert.match(String((await complete()).message.calls[0].problem), /none of its tool calls ran/);
  const { message, cutOff } = await complete();
  assert.deepEqual([message.content, cutOff], ["Half", true]);
});

Deno.test("the calls of another model get ids and names that Responses takes", async () => {
  await using server = startChatServer([eventStream(events([saying("Done.")]))]);
  await modelAt(server.url, { api: "responses" }).complete(ODD_CALLS);
  const items = (type: string) => (server.requests[0].input as Item[]).filter((item) => item.type === type);
  const calls = items("function_call").map(({ call_id: id, name }) => ({ id, name }));
  assertFitting(calls, items("function_call_output").map(({ call_id }) => call_id), /^.{1,64}$/);
});
