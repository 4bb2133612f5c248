// The http, prompt, mcp_tool and agent handlers.
import assert from "node:assert/strict";
import { MAX_AGENT_DEPTH } from "../../lib/base/limits.ts";
import { lastMessage, type Responder } from "../support/chat_server.ts";
import { everythingServer, oddServer } from "../support/mcp_servers.ts";
import { assertEnded, until } from "../support/processes.ts";
import { assertAllMatch, call, contexts, outcomes, READ, say, turn } from "./turn.ts";

const silence = () => new Response(new ReadableStream(), { headers: { "content-type": "text/event-stream" } });
const isFirst: (request: Parameters<Responder>[0]) => boolean = ({ messages }) => messages.at(-1)!.role === "user";

Deno.test("an http hook posts the event, and only a 2xx reply in time counts", async () => {
  const received: Record<string, { key: string | null; output: string }> = {};
  const replies: Record<string, () => Response> = {
    "/ok": () => Response.json({ context: "noted" }),
    "/empty": () => new Response(null, { status: 204 }),
    "/broken": () => Response.json({ context: "ignored" }, { status: 500 }),
    "/moved": () => new Response(null, { status: 307, headers: { location: "/elsewhere" } }),
    "/page": () => new Response("<html>"),
    "/huge": () => new Response("x".repeat(1_000_000)),
    "/slow": silence,
  };
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const path = new URL(request.url).pathname;
    received[path] = { key: request.headers.get("authorization"), output: (await request.json()).output };
    return replies[path]();
  });
  const postToolCall = Object.keys(replies).map((path) => ({
    type: "http",
    url: `http://127.0.0.1:${server.addr.port}${path}?token=hunter2`,
    headers: { authorization: "Bearer ${HOOK_KEY}" },
    timeout: path === "/slow" ? 1 : 60,
  }));
  // The server speaks no TLS, so this one cannot connect.
  postToolCall.push({ ...postToolCall[0], url: postToolCall[0].url.replace("http", "https") });
  await using run = await turn({ agent: { hooks: { postToolCall } }, env: { HOOK_KEY: "k1" } });
  assert.deepEqual(contexts(run.seen), ["noted"]);
  assert.deepEqual(received["/ok"], { key: "Bearer k1", output: "alpha" });
  assert.equal(received["/elsewhere"], undefined);
  const expected = [
    /^context/,
    /^nothing/,
    /status 500/,
    /status 307/,
    /not a reply/,
    /256 KiB/,
    /^timed out/,
    /^failed/,
  ];
  assertAllMatch(outcomes(run.list), expected);
  assert.doesNotMatch(run.stderr, /hunter2/);
});

Deno.test("a prompt hook asks a model once, without tools; prose is context, and JSON a reply", async () => {
  const answers: Record<string, () => string | Response> = {
    prose: () => "It looks stale.",
    quiet: () => "{}",
    slow: silence,
    strict: () => '```json\n{"block": "too risky"}\n```',
  };
  const hook = (model: string, more = {}) => ({ type: "prompt", prompt: "Is it fine?", model, ...more });
  const hooks = {
    preToolCall: [hook("strict", { matcher: "bash" })],
    postToolCall: [hook("prose"), hook("quiet"), hook("slow", { timeout: 1 })],
  };
  const main = [call("bash", { command: "ls" }), READ, "Done."];
  await using run = await turn({ agent: { hooks }, script: ({ model }) => answers[model]?.() ?? main.shift()! });
  assert.deepEqual(contexts(run.seen), ["It looks stale."]);
  assert.deepEqual(outcomes(run.list), ["blocked (too risky)", "context (15 chars)", "nothing", "timed out"]);
  const asked = run.chat.requests.filter(({ model }) => model === "prose");
  assert.deepEqual([asked.length, asked[0].tools], [1, undefined]);
  assert.match(lastMessage(asked[0]), /^Is it fine\?[^]*"output":"alpha"/);
});

Deno.test("an mcp_tool hook runs a real server's tool exactly once, and fires no hooks", async () => {
  const { command, args, ...rest } = everythingServer();
  const all = { command: "sh", args: ["-c", 'tee wire | "$@"', "sh", command, ...args], ...rest };
  const postToolCall = [{
    type: "mcp_tool",
    server: "all",
    tool: "echo",
    input: { message: "${tool.name}: ${output}" },
  }];
  await using run = await turn({ agent: { mcpServers: { all }, hooks: { postToolCall } } });
  assert.deepEqual(contexts(run.seen), ["Echo: read_file: alpha"]);
  assert.equal(run.scratch.read("wire").match(/tools\/call/g)!.length, 1);
  assert.deepEqual(run.list, ["postToolCall read_file · mcp__all__echo → context (22 chars)"]);
});

Deno.test("an mcp_tool hook that is unregistered, fails or hangs is reported, and the turn goes on", async () => {
  const hook = (tool: string, more = {}) => ({
    type: "mcp_tool",
    server: "odd",
    tool,
    matcher: "^mcp__odd__",
    ...more,
  });
  const postToolCall = [
    hook("say"),
    hook("say", { input: { whole: ["${isError}", "${tool.input}"] }, matcher: "^odd_say$" }),
    hook("say", { input: { text: '{"context":"a reply"}' } }),
    hook("nope"),
    hook("say", { server: "nobody" }),
    hook("fail", { input: { text: "quota spent" } }),
    hook("say", { input: { text: "${tool.nmae}" } }),
    hook("hang", { timeout: 1 }),
  ];
  const script = [call("odd_say", { text: "${cwd}" }), "Done."];
  await using run = await turn({ agent: { mcpServers: { odd: oddServer() }, hooks: { postToolCall } }, script });
  const [event, typed, reply] = contexts(run.seen);
  assert.deepEqual([JSON.parse(event).tool.name, reply], ["odd_say", "a reply"]);
  assert.deepEqual(JSON.parse(typed), { whole: [false, { text: "${cwd}" }] });
  assert.deepEqual(outcomes(run.list).slice(3), [
    "failed (mcp__odd__nope is not registered: odd has no such tool)",
    "failed (mcp__nobody__say is not registered: mcpServers has no such server)",
    "failed (quota spent)",
    "failed (this event has no ${tool.nmae})",
    "timed out",
  ]);
});

const REVIEWER = { reviewer: { config: "reviewer.yaml" } };
const REVIEW = { type: "agent", agent: "reviewer", prompt: "Review this call.", matcher: "read_file", timeout: 100 };

Deno.test("an agent hook does not cascade, while command hooks still guard that agent's reads", async () => {
  const hooks = { postToolCall: [REVIEW, { command: say("guarded") }] };
  await using run = await turn({
    agent: { agents: REVIEWER, hooks },
    files: { "reviewer.yaml": JSON.stringify({ model: "reviewer", agents: REVIEWER, hooks }) },
    script: (request) => isFirst(request) ? READ : request.model === "main" ? "Done." : "Looks fine.",
  });
  const [first, second, ...more] = run.chat.requests.filter(({ model }) => model === "reviewer");
  assert.match(lastMessage(first), /^Review this call\.[^]*"name":"read_file"/);
  assert.deepEqual([contexts(lastMessage(second)), more], [["guarded"], []]);
  assert.deepEqual(contexts(run.seen), ["Looks fine.", "guarded"]);
  assert.ok(outcomes(run.list).includes("skipped (already inside an agent hook)"));
});

Deno.test("the agent hooks of parallel calls do not skip each other", async () => {
  let reviews = 0;
  await using run = await turn({
    agent: { agents: REVIEWER, hooks: { postToolCall: [REVIEW] } },
    files: { "reviewer.yaml": "model: reviewer" },
    script: async (request) => {
      if (request.model === "main") return isFirst(request) ? { calls: [...READ.calls, ...READ.calls] } : "Done.";
      reviews++;
      await until(() => reviews === 2, "both reviews are under way");
      return "Fine.";
    },
  });
  assert.deepEqual(outcomes(run.list), ["context (5 chars)", "context (5 chars)"]);
});

Deno.test("an agent hook obeys its timeout, and the agent's commands end with it", async () => {
  await using run = await turn({
    agent: { agents: REVIEWER, hooks: { postToolCall: [{ ...REVIEW, timeout: 4 }] } },
    files: { "reviewer.yaml": "model: reviewer" },
    script: [READ, call("bash", { command: "echo $$ > pids; exec sleep 600", timeout: 600 }), "Done."],
  });
  assert.deepEqual([run.seen, outcomes(run.list)], ["alpha", ["timed out"]]);
  await assertEnded(run.scratch.path("pids"));
});

Deno.test("no agent hook is wired at the depth cap", async () => {
  await using run = await turn({
    agent: { agents: REVIEWER, hooks: { postToolCall: [REVIEW] } },
    files: { "reviewer.yaml": "model: reviewer" },
    env: { MM_DEPTH: String(MAX_AGENT_DEPTH) },
  });
  assert.deepEqual([run.seen, outcomes(run.list)], ["alpha", ["skipped (no agent can be asked at this depth)"]]);
});

Deno.test("an mcp_tool hook may name its tool in full", async () => {
  const names = [{ tool: "mcp__odd__say" }, { tool: "odd_say" }, { server: "odd", tool: "mcp__odd__say" }];
  const postToolCall = names.map((name) => ({ type: "mcp_tool", ...name, input: { text: "hi" } }));
  await using run = await turn({ agent: { mcpServers: { odd: oddServer() }, hooks: { postToolCall } } });
  assert.deepEqual(contexts(run.seen), ["hi", "hi", "hi"]);
});
