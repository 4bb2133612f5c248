// The agent against a real llama-server. What mm does is asserted; what the model makes of a warning is only printed.
// Each test starts its own server, so that --filter can run one: together they take minutes of CPU.
import assert from "node:assert/strict";
import { join } from "node:path";
import { splitAtContext } from "../../lib/agent/hook_context.ts";
import { type ChatRequest, lastMessage, startChatServer } from "../support/chat_server.ts";
import { jsonLines, mm, ROOT } from "../support/mm.ts";
import { type LlamaServer, startLlamaServer } from "./llama_server.ts";

const FEW_TOKENS = { temperature: 0, max_tokens: 64 };
const timeoutMs = 900_000;

function ask({ model, url }: LlamaServer, prompt: string) {
  const keys = { model, baseUrl: url, request: FEW_TOKENS, tools: ["read_file"], system: "", hooks: {}, maxTurns: 2 };
  const files = { "agent.yaml": JSON.stringify(keys), "notes.txt": "The meeting is in room 42.\n" };
  return mm(["-config", "agent.yaml", "-json", "-p", prompt], { files, timeoutMs });
}

Deno.test("a real model streams a tool call, and takes its result", async () => {
  await using llama = await startLlamaServer();
  const events = jsonLines((await ask(llama, "Read notes.txt and tell me where the meeting is.")).stdout);
  assert.match(events.find(({ type }) => type === "toolResult").output, /room 42/);
  assert.equal(events.filter(({ type, inputTokens }) => type === "usage" && inputTokens > 0).length, 2);
  console.log(events.at(-1));
});

Deno.test("a real server's overflow is recognised", async () => {
  await using llama = await startLlamaServer();
  assert.match((await ask(llama, "word ".repeat(3000))).stderr, /does not fit the model's context/);
});

// The demo's script plays up to the warning, so that the model meets each one. It then replies with and without it.
for (const demo of ["decision-injection", "decision-tool-errors", "decision-ask-check"]) {
  Deno.test(`a real model replies to the warning of ${demo}`, async () => {
    await using llama = await startLlamaServer();
    const post = (request: object) =>
      fetch(`${llama.url}/chat/completions`, { method: "POST", body: JSON.stringify({ ...request, ...FEW_TOKENS }) });
    const cwd = join(ROOT, "demos", demo);
    const { prompt, replies } = JSON.parse(Deno.readTextFileSync(join(cwd, "script.json")));
    await using relay = startChatServer([...replies, post]);
    const args = ["-config", "agent.yaml", "-model", llama.model, "-base-url", relay.url, "-json", "-p", prompt];
    const events = jsonLines((await mm(args, { cwd, timeoutMs })).stdout);
    const warned = relay.requests[replies.length];
    assert.match(lastMessage(warned), /WARNING/);
    const since = events.slice(events.findIndex(({ status }) => status === "context"));
    const reaction = since.find(({ type }) => ["answer", "toolCall", "error"].includes(type));
    assert.notEqual(reaction.type, "error", reaction.message);
    console.log("with the warning:", reaction);
    console.log("without:", (await (await post(withoutContext(warned))).json()).choices[0].message);
  });
}

function withoutContext({ messages, tools }: ChatRequest) {
  const last = messages.at(-1)!;
  return { tools, messages: messages.with(-1, { ...last, content: splitAtContext(last.content!)[0].trimEnd() }) };
}
