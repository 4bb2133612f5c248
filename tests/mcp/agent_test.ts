import assert from "node:assert/strict";
import { mcpTool } from "../../lib/agent/tools/mcp_tool.ts";
import { call, turn } from "../dispatch/turn.ts";
import { everythingServer, oddServer, startEverything } from "../support/mcp_servers.ts";
import { assertEnded } from "../support/processes.ts";
import { NEVER, toolbox } from "../tools/toolbox.ts";

Deno.test("the reference server over stdio: names, approval, text, images and structured results", async () => {
  await using box = await toolbox({ mcpServers: { all: everythingServer() }, allow: ["all_get-*", "mcp__all__echo"] });
  assert.equal(box.registry.servers[0].error, undefined);
  assert.deepEqual(box.registry.get("all_echo")?.aliases, ["mcp__all__echo"]);
  assert.equal(await box.output("all_echo", { message: "héllo" }), "Echo: héllo");
  assert.match(await box.output("all_get-tiny-image"), /\[image\/png is not shown\.\]/);
  const weather = await box.output("all_get-structured-content", { location: "Chicago" });
  assert.equal(weather.match(/temperature/g)?.length, 1);
  assert.ok((await box.call("all_echo", {})).isError);
  assert.match(await box.output("all_toggle-simulated-logging"), /needs approval/);
});

Deno.test("the reference server over streamable HTTP, with a header from the environment", async () => {
  await using server = await startEverything();
  const seen = new Set<string | null>();
  const front = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    seen.add(request.headers.get("authorization"));
    if (request.method === "GET") return new Response(null, { status: 405 });
    const { method, headers } = request;
    return fetch(server.url, { method, headers, body: await request.text() });
  });
  try {
    const web = { url: `http://127.0.0.1:${front.addr.port}/mcp`, headers: { authorization: "Bearer ${WEB_KEY}" } };
    await using run = await turn({
      agent: { mcpServers: { web }, hooks: {} },
      env: { WEB_KEY: "k1" },
      script: [call("web_echo", { message: "hi" }), "Done."],
    });
    assert.equal(run.seen, "Echo: hi");
    assert.deepEqual([...seen], ["Bearer k1"]);
  } finally {
    await front.shutdown();
  }
});

Deno.test("a server that is missing, exits or stays silent costs its own tools only", async () => {
  const mcpServers = {
    good: oddServer(),
    missing: { command: "./no-such-server" },
    exits: { command: "sh", args: ["-c", "echo bad token $TOKEN >&2; exit 4"], env: { TOKEN: "sk-0123456789" } },
    silent: { command: "sh", args: ["-c", "sleep 600 & echo $! $$ > pids; wait"], timeout: 2 },
    unset: { command: "true", env: { TOKEN: "${MM_NOT_SET}" } },
  };
  await using box = await toolbox({ mcpServers, answer: true });
  const errors = Object.fromEntries(box.registry.servers.map(({ name, error }) => [name, error]));
  assert.match(errors.missing!, /no-such-server/);
  assert.equal(errors.exits, "the server exited with code 4: bad token ***");
  assert.match(errors.silent!, /^no answer within 2s/);
  assert.equal(errors.unset, "the variable MM_NOT_SET is not set");
  assert.equal(await box.output("good_say", { text: "alive" }), "alive");
  assert.match((await box.registry.callFromHook("mcp__silent__x", {}, NEVER)).output, /not registered: no answer/);
  await assertEnded(box.scratch.path("pids"), 2);
});

Deno.test("a server that dies in a call gives errors from then on", async () => {
  await using box = await toolbox({ mcpServers: { odd: oddServer() }, answer: true });
  for (const tool of ["odd_die", "odd_say"]) {
    assert.equal(await box.output(tool), "Error: MCP server odd: the server exited with code 3: out of cheese");
  }
});

Deno.test("a server gets few variables, and its names and output are cut to fit", async () => {
  const long = "x".repeat(70);
  const odd = { ...oddServer("a.b", `${long}1`, `${long}2`), env: { PORT: 1 } };
  Deno.env.set("MM_TEST_SECRET", "s");
  await using box = await toolbox({ mcpServers: { odd }, answer: true });
  Deno.env.delete("MM_TEST_SECRET");
  const env = JSON.parse(await box.output("odd_env"));
  assert.deepEqual([env.PORT, env.MM_TEST_SECRET], ["1", undefined]);
  for (const { name } of box.registry.tools) assert.match(name, /^[\w-]{1,64}$/);
  assert.match(await box.output("odd_a_b", { text: "y".repeat(100_000) }), /y\n\[Cut after 29000 of 100000/);
});

Deno.test("a server that knows only the new handshake works", async () => {
  await using box = await toolbox({ mcpServers: { odd: oddServer("--new-only") }, answer: true });
  assert.equal(await box.output("odd_say", { text: "new" }), "new");
});

Deno.test("tools can name some of a server's tools, while hooks keep the others", async () => {
  await using box = await toolbox({ mcpServers: { odd: oddServer() }, tools: ["bash", "odd_s*"] });
  assert.deepEqual(box.registry.tools.map(({ name }) => name), ["bash", "odd_say"]);
  assert.match((await box.registry.callFromHook("mcp__odd__env", {}, NEVER)).output, /PATH/);
});

Deno.test("a name clash is an error that names both sides", async () => {
  await assert.rejects(
    toolbox({ mcpServers: { read: oddServer("file") } }),
    /mcp__read__file and a built-in tool would both be "read_file": rename a server/,
  );
});

Deno.test("a hook's reply is the tool's text, without the structured part", async () => {
  const reply = { content: [{ type: "text" as const, text: '{"block":"no"}' }], structuredContent: { rule: "r1" } };
  const tool = mcpTool("s", { name: "guard", inputSchema: { type: "object" } }, {
    callTool: () => Promise.resolve(reply),
  });
  const output = async (forHook) => (await tool.run({}, { forHook, approve: () => Promise.resolve() })).output;
  assert.deepEqual([await output(true), await output(false)], ['{"block":"no"}', '{"block":"no"}\n{"rule":"r1"}']);
});
