// What hosted providers demand on Chat Completions. Each scripted server refuses in the words of the real one.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import type { AssistantMessage } from "../../lib/agent/chat/chat.ts";
import { AgentScratch, replying } from "../support/agent_run.ts";
import { type ChatRequest, chunk, DONE, eventStream, startChatServer } from "../support/chat_server.ts";
import { after, assertFitting, failing, HELLO, invalid, modelAt, ODD_CALLS } from "./model.ts";

const reply = (...deltas: object[]) => eventStream([...deltas.map((delta) => chunk(delta)), chunk({}, "stop"), DONE]);
const calling = (id: string, more = {}) => ({
  tool_calls: [{ id, function: { name: "list_files", arguments: "{}" }, ...more }],
});
const repliesIn = ({ messages }: ChatRequest) => messages.filter(({ role }) => role === "assistant");
const FOREIGN: AssistantMessage = { role: "assistant", content: "", calls: [{ id: "x", name: "f", input: {} }] };

const SIGNED = { extra_content: { google: { thought_signature: "c2lnbmVk" } } };

function gemini(request: ChatRequest) {
  const signatures = repliesIn(request).flatMap(({ tool_calls }) => tool_calls ? [JSON.stringify(tool_calls[0])] : []);
  if (signatures.length === 0) return reply(calling("a", SIGNED), calling("b"));
  if (signatures.every((call) => /"thought_signature":"(c2lnbmVk|skip_thought_signature_validator)"/.test(call))) {
    return "Done.";
  }
  return failing(400, [{ error: { message: "Function call is missing a thought_signature in functionCall parts." } }]);
}

Deno.test("Gemini gets its thought signature back, also after a resume, and no other model does", async () => {
  await using mm = new AgentScratch(gemini);
  assert.deepEqual(await mm.ask("List"), { code: 0, stdout: "Done.\n", stderr: "" });
  assert.equal((await mm.ask("Again", ["-continue"])).stdout, "Done.\n");
  assert.equal(mm.requests.length, 3);
  const [first, second] = repliesIn(mm.requests[2])[0].tool_calls!;
  assert.deepEqual([first, second].map((call) => Reflect.get(call, "extra_content")), [
    SIGNED.extra_content,
    undefined,
  ]);
  await mm.ask("And you?", ["-continue", "-model", "other"]);
  assert.doesNotMatch(JSON.stringify(mm.requests[3]), /extra_content/);
});

Deno.test("Gemini takes over the calls of another model", async () => {
  await using server = startChatServer(gemini);
  assert.equal((await modelAt(server.url).complete(after(HELLO, FOREIGN))).message.content, "Done.");
});

Deno.test("OpenRouter's reasoning_details go back whole and in order", async () => {
  const piece = (detail: object) => ({ reasoning_details: [{ type: "reasoning.text", index: 0, ...detail }] });
  const encrypted = { type: "reasoning.encrypted", data: "abc", id: "a", index: 0 };
  await using server = startChatServer([
    reply(
      piece({ text: "Let me ", signature: "", format: "f" }),
      piece({ text: "look." }),
      piece({ signature: "sig" }),
      piece({ text: "More." }),
      { reasoning_details: [encrypted], ...calling("a") },
    ),
    "Done.",
  ]);
  const { complete } = modelAt(server.url);
  await complete(after(HELLO, (await complete()).message));
  assert.deepEqual(repliesIn(server.requests[1])[0].reasoning_details, [
    { type: "reasoning.text", index: 0, text: "Let me look.", signature: "sig", format: "f" },
    { type: "reasoning.text", index: 0, text: "More." },
    encrypted,
  ]);
});

function deepSeek(request: ChatRequest) {
  if (repliesIn(request).length === 0) return reply({ reasoning_content: "" }, calling("a"));
  if (repliesIn(request).every((message) => "reasoning_content" in message)) return "Done.";
  return invalid("The `reasoning_content` in the thinking mode must be passed back to the API.");
}

function kimi(request: ChatRequest) {
  if (repliesIn(request).every((message) => message.reasoning_content)) return "Done.";
  return invalid("thinking is enabled but reasoning_content is missing in assistant tool call message at index 2");
}

Deno.test("an empty reasoning_content is kept", async () => {
  await using server = startChatServer(deepSeek);
  const { complete } = modelAt(server.url);
  await complete(after(HELLO, (await complete()).message));
  assert.deepEqual(server.requests.slice(1).map((request) => repliesIn(request)[0].reasoning_content), [""]);
});

function groq(request: ChatRequest) {
  if (!repliesIn(request).some((message) => "reasoning_content" in message)) return "Done.";
  return invalid(
    "'messages.2' : for 'role:assistant' the following must be satisfied: property 'reasoning_content' is unsupported",
  );
}

const thought = (text: string): AssistantMessage => ({ ...FOREIGN, reasoning: { field: "reasoning_content", text } });
const HISTORIES = [["DeepSeek", deepSeek, FOREIGN], ["Kimi", kimi, thought("")], [
  "Groq",
  groq,
  thought("Hm."),
]] as const;
for (const [name, provider, message] of HISTORIES) {
  Deno.test(`a history that ${name} refuses is amended, at the cost of one request`, async () => {
    await using server = startChatServer(provider);
    const { complete, events } = modelAt(server.url);
    const request = after(HELLO, message);
    await complete(request);
    await complete(request);
    assert.deepEqual([server.requests.length, events.map(({ type }) => type)], [3, ["text", "text"]]);
  });
}

Deno.test("Mistral gets a reply between a result and what the person said next", async () => {
  const roles = ({ messages }: ChatRequest) => messages.map(({ role }) => role).join(" ");
  await using server = startChatServer((request) =>
    roles(request).includes("tool user") ? invalid("Unexpected role 'user' after role 'tool'") : "Done."
  );
  const { messages } = after(HELLO, FOREIGN);
  await modelAt(server.url).complete({ ...HELLO, messages: [...messages, { role: "user", content: "Stop" }] });
  assert.equal(roles(server.requests[1]), "system user assistant tool assistant user");
});

const CALL_COMPLAINTS = [
  "Tool call id was call_0 but must be a-z, A-Z, 0-9, with a length of 9.",
  "Invalid 'messages[2].tool_calls[0].id': string too long. Expected a string with maximum length 40",
  "Invalid 'messages[2].tool_calls[0].function.name': string does not match pattern.",
  "messages.3.content.0: `tool_use` ids must be unique",
];
Deno.test("a server that objects to a call's id or name gets others, from then on", async () => {
  for (const complaint of CALL_COMPLAINTS) {
    await using server = startChatServer([invalid(complaint), "Done.", "Done."]);
    const { complete } = modelAt(server.url);
    await complete(ODD_CALLS);
    await complete(ODD_CALLS);
    const [first, second, third] = server.requests;
    assert.match(JSON.stringify(first), /functions\.f:0/);
    const calls = repliesIn(second).flatMap(({ tool_calls }) => tool_calls!);
    const answered = second.messages.flatMap(({ tool_call_id }) => tool_call_id ?? []);
    assertFitting(calls.map(({ id, function: { name } }) => ({ id, name })), answered, /^[a-zA-Z\d]{9}$/);
    assert.deepEqual(third, second);
  }
});

Deno.test("a complaint that no amendment ends is reported", async () => {
  await using server = startChatServer(() => invalid("Function call is missing a thought_signature"));
  await assert.rejects(modelAt(server.url).complete(after(HELLO, FOREIGN)), /400: Function call is missing/);
  assert.equal(server.requests.length, 2);
});

Deno.test("a model that refuses pictures is told of their absence, and so is the person", async () => {
  const blind = failing(500, { error: { message: "image input is not supported - hint: provide the mmproj" } });
  await using server = startChatServer([failing(429, "too many images a minute"), blind, "I cannot see it."]);
  const { complete, events } = modelAt(server.url);
  await complete({
    ...HELLO,
    messages: [{ role: "user", content: "See", pictures: [{ mediaType: "image/png", data: "AA" }] }],
  });
  assert.match(JSON.stringify(server.requests[1]), /image_url/);
  assert.match(server.requests[2].messages[1].content!, /^\[A picture is left out.*See$/s);
  assert.match(JSON.stringify(events), /"notice".*pictures so far are left out.*image input is not supported/);
});

Deno.test("an outage that happens to speak of images costs no picture", async () => {
  const page = '<html><img src="/images/sorry.png"></html>';
  await using server = startChatServer([failing(500, page), failing(503, "llama3.2-vision is loading"), "A cat."]);
  await modelAt(server.url).complete({
    ...HELLO,
    messages: [{ role: "user", content: "See", pictures: [{ mediaType: "image/png", data: "AA" }] }],
  });
  assert.match(JSON.stringify(server.requests[2]), /image_url/);
});

Deno.test("a list as content is read, with its thinking kept out of the answer", async () => {
  const thinking = { type: "thinking", thinking: [{ type: "text", text: "Hm." }] };
  const whole = { message: { content: [thinking, { type: "text", text: "Four." }] }, finish_reason: "stop" };
  await using server = startChatServer([
    reply({ content: [thinking] }, { content: [{ type: "text", text: "Fo" }] }, { content: "ur." }),
    Response.json({ choices: [whole] }),
  ]);
  const { complete, events } = modelAt(server.url);
  assert.deepEqual([(await complete()).message.content, (await complete()).message.content], ["Four.", "Four."]);
  assert.deepEqual(events[0], { type: "reasoning", text: "Hm." });
});

const WRITE = {
  tool_calls: [{ id: "a", function: { name: "write_file", arguments: '{"path":"made","content":""}' } }],
};
const REFUSALS = {
  "content_filter": [chunk(WRITE), chunk({}, "content_filter")],
  "I cannot help": [chunk({ refusal: "I cannot help." }), chunk(WRITE), chunk({}, "stop")],
};
for (const [reason, chunks] of Object.entries(REFUSALS)) {
  Deno.test(`a refused reply fails, runs no call, and takes its prompt back: ${reason}`, async () => {
    const hooks = { sessionStart: [replying({ context: "On main." })] };
    await using mm = new AgentScratch([eventStream([...chunks, DONE]), "Fine."], { hooks });
    const { code, stdout, stderr } = await mm.ask("Something bad", ["-yes"]);
    assert.deepEqual([code, stdout, existsSync(`${mm.dir}/made`)], [2, "", false]);
    assert.match(stderr, new RegExp(`refused to answer.*${reason}`));
    assert.equal((await mm.ask("Something else", ["-continue"])).stdout, "Fine.\n");
    assert.match(mm.requests[1].messages[1].content!, /^<hook-context[^]*On main[^]*Something else/);
  });
}
