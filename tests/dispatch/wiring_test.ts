import assert from "node:assert/strict";
import { Agent } from "../../lib/agent/agent.ts";
import { Conversation } from "../../lib/agent/conversation.ts";
import { noAgentFile } from "../../lib/config/agent_file.ts";
import { hooksSchema } from "../../lib/config/hook_config.ts";
import { HookDispatcher } from "../../lib/agent/dispatch/dispatcher.ts";
import { describeRun } from "../../lib/agent/dispatch/events.ts";
import { startChatServer } from "../support/chat_server.ts";
import { Scratch } from "../support/mm.ts";

const hooks = hooksSchema.parse({
  stop: [{ type: "mcp_tool", server: "s", tool: "t", timeout: 0.2 }, { type: "agent", agent: "a", timeout: 0.2 }],
});
const base = { hooks, sessionId: "s", cwd: "/" };
const mcp = (output: string) => () => Promise.resolve({ output, isError: false });
const agent = (answer: string) => () => Promise.resolve(answer);
const fire = (dispatcher: HookDispatcher) =>
  dispatcher.dispatch({ event: "stop", answer: "" }, new AbortController().signal);
const wired = (dispatcher: HookDispatcher) => [dispatcher.hasMcpToolDispatcher(), dispatcher.hasAgentDispatcher()];

Deno.test("handlers can be wired late, and the latest run's are used", async () => {
  const dispatcher = new HookDispatcher(base);
  assert.deepEqual(wired(dispatcher), [false, false]);
  assert.deepEqual((await fire(dispatcher)).runs.map(({ status }) => status), ["failed", "skipped"]);
  for (const run of ["first", "second"]) {
    dispatcher.setMcpToolDispatcher(mcp(`${run} tool`));
    dispatcher.setAgentDispatcher(agent(`${run} agent`));
    assert.deepEqual(wired(dispatcher), [true, true]);
    assert.deepEqual((await fire(dispatcher)).contexts, [`${run} tool`, `${run} agent`]);
  }
});

Deno.test("an agent hook that must approve blocks where no agent can be asked", async () => {
  const hooks = hooksSchema.parse({ stop: [{ type: "agent", agent: "a", onFailure: "block" }] });
  assert.match((await fire(new HookDispatcher({ ...base, hooks }))).block!, /gave no answer/);
});

Deno.test("a handler given to the constructor wins over a setter", async () => {
  const dispatcher = new HookDispatcher({ ...base, mcpToolDispatcher: mcp("own"), agentDispatcher: agent("own") });
  dispatcher.setMcpToolDispatcher(mcp("late"));
  dispatcher.setAgentDispatcher(agent("late"));
  assert.deepEqual((await fire(dispatcher)).contexts, ["own", "own"]);
});

Deno.test("a handler that ignores its signal still times out", async () => {
  const never = () => new Promise<never>(() => {});
  const dispatcher = new HookDispatcher({ ...base, mcpToolDispatcher: never, agentDispatcher: never });
  assert.deepEqual((await fire(dispatcher)).runs.map(({ status }) => status), ["timed out", "timed out"]);
});

Deno.test("a hook that fires while another call's agent hook runs is not skipped", async () => {
  const held = Promise.withResolvers<string>();
  const answers = [held.promise, Promise.resolve("second")];
  const hooks = hooksSchema.parse({ stop: [{ type: "agent", agent: "a" }] });
  const dispatcher = new HookDispatcher({ ...base, hooks, agentDispatcher: () => answers.shift()! });
  const first = fire(dispatcher);
  assert.deepEqual((await fire(dispatcher)).contexts, ["second"]);
  held.resolve("first");
  assert.deepEqual((await first).contexts, ["first"]);
});

Deno.test("the loop wires only the handler that the constructor left open", async () => {
  await using chat = startChatServer(["Done"]);
  await using scratch = new Scratch();
  const dispatcher = new HookDispatcher({ ...base, agentDispatcher: agent("own") });
  const runs: string[] = [];
  const { signal } = new AbortController();
  const running = await Agent.open({
    file: noAgentFile(),
    settings: { provider: "openai", model: "m", baseUrl: chat.url, request: {}, timeout: 60_000, contextWindow: 8192 },
    cwd: scratch.dir,
    depth: 0,
    permissions: { allow: [] },
    conversation: new Conversation(),
    emit: (event) => event.type === "hook" && runs.push(describeRun(event)),
    dispatcher,
  }, signal);
  await running.answer({ text: "Go" }, signal);
  await running.close(signal);
  assert.match(runs.join("\n"), /mcp__s__t is not registered.*\n.*agent a → context \(3 chars\)$/);
});
