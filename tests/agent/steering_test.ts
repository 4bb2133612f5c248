// What a front end can do with a running agent: show it pictures, speak during a turn, and change its model.
import assert from "node:assert/strict";
import { Agent } from "../../lib/agent/agent.ts";
import { Conversation, FORMAT_VERSION } from "../../lib/agent/conversation.ts";
import { ConversationWriter, parseConversation } from "../../lib/agent/conversation_file.ts";
import type { AgentEvent } from "../../lib/agent/events.ts";
import { noAgentFile } from "../../lib/config/agent_file.ts";
import { masker } from "../../lib/text/secrets.ts";
import { call } from "../support/agent_run.ts";
import { lastMessage, startChatServer } from "../support/chat_server.ts";
import { Scratch } from "../support/mm.ts";
import { settingsFor } from "./model.ts";

const { signal } = new AbortController();
const PICTURE = { mediaType: "image/png", data: `iVBORw0KGgo/AIza${"A1b2".repeat(8)}` } as const;

async function open(script: Parameters<typeof startChatServer>[0]) {
  const chat = startChatServer(script);
  const scratch = new Scratch({ "a.txt": "alpha" });
  const events: AgentEvent[] = [];
  const agent = await Agent.open({
    file: { ...noAgentFile(), checks: [], guard: false },
    settings: settingsFor(chat.url),
    cwd: scratch.dir,
    depth: 0,
    permissions: { allow: [] },
    conversation: new Conversation(),
    emit: (event) => events.push(event),
  }, signal);
  const close = () => Promise.all([agent.close(signal), chat.close(), scratch[Symbol.asyncDispose]()]).then(() => {});
  return { agent, events, requests: chat.requests, [Symbol.asyncDispose]: close };
}

Deno.test("what is said during a turn reaches the model after the results, or after what would have been the answer", async () => {
  await using mm = await open([
    () => (mm.agent.interject({ text: "Be quick" }), call("read_file", { path: "a.txt" })),
    () => (mm.agent.interject({ text: "In French" }), "It says alpha."),
    "Il dit alpha.",
  ]);
  assert.equal((await mm.agent.answer({ text: "Read a.txt" }, signal)).text, "Il dit alpha.");
  assert.deepEqual(mm.requests[1].messages.slice(-2).map(({ content }) => content), ["alpha", "Be quick"]);
  assert.equal(lastMessage(mm.requests[2]), "In French");
  assert.equal(mm.events.filter(({ type }) => type === "interjection").length, 2);
  assert.deepEqual(mm.agent.takeUnread(), []);
});

Deno.test("a compaction keeps the turn's request beside what was said during the turn", async () => {
  const read = call("read_file", { path: "a.txt" });
  await using mm = await open([
    () => (mm.agent.interject({ text: "Be quick" }), read),
    read,
    "Alpha.",
    "Notes",
    "Yes.",
  ]);
  await mm.agent.answer({ text: "Read a.txt" }, signal);
  assert.ok(await mm.agent.compact(signal));
  await mm.agent.answer({ text: "Sure?" }, signal);
  const said = mm.requests[4].messages.filter(({ role }) => role === "user").map(({ content }) => content);
  assert.match(said.join("|"), /Read a\.txt.*Be quick.*Sure\?$/s);
});

Deno.test("a turn that fails gives back what it did not read", async () => {
  await using mm = await open([() => (mm.agent.interject({ text: "Wait" }), new Response("no", { status: 400 }))]);
  await assert.rejects(mm.agent.answer({ text: "Go" }, signal));
  assert.deepEqual(mm.agent.takeUnread(), [{ text: "Wait" }]);
});

Deno.test("another model takes over the conversation, pictures included", async () => {
  await using mm = await open(["A cat."]);
  await using other = startChatServer(["A dog."]);
  await mm.agent.answer({ text: "What is it?", pictures: [PICTURE] }, signal);
  mm.agent.useModel(settingsFor(other.url, { model: "other" }));
  await mm.agent.answer({ text: "Sure?" }, signal);
  const [{ model, messages }] = other.requests;
  assert.deepEqual([model, messages.length], ["other", 4]);
  assert.deepEqual(messages[1].content, [
    { type: "text", text: "What is it?" },
    { type: "image_url", image_url: { url: `data:image/png;base64,${PICTURE.data}` } },
  ]);
});

Deno.test("a saved picture is whole, even where it holds the shape of a key", async () => {
  await using scratch = new Scratch();
  const path = `${scratch.dir}/saved.jsonl`;
  const header = { type: "conversation", version: FORMAT_VERSION, id: "a", cwd: "/", created: "" } as const;
  const message = { role: "user" as const, content: "See hunter2-secret", pictures: [PICTURE] };
  new ConversationWriter(path, header, masker(["hunter2-secret"]), assert.fail).append({ type: "message", message });
  const { entries } = parseConversation(Deno.readTextFileSync(path), path);
  assert.deepEqual(entries, [{ type: "message", message: { ...message, content: "See [key]" } }]);
});
