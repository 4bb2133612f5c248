// With `cat` as the server, whatever a test sends comes back as the server's own line.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { ATTACK, failure, startDecisionServer, systemOne } from "../support/decision_server.ts";
import { behind, everythingServer, scriptedServer, startEverything, tool } from "../support/mcp_servers.ts";
import { jsonLines, mm, Scratch } from "../support/mm.ts";
import { assertEnded, until } from "../support/processes.ts";
import { lines, text, throughProxy } from "./proxy_client.ts";

const WARNING = /^WARNING \(injection check/;
const ECHO = ["mcp", "proxy", "--", "cat"];

async function exercise(args: string[]) {
  const sampled = { model: "m", role: "assistant", content: { type: "text", text: "sampled" } };
  await using client = await throughProxy(
    args,
    { capabilities: { sampling: {} }, versionNegotiation: { mode: "auto" } },
    (client) => client.setRequestHandler("sampling/createMessage", () => sampled),
  );
  const call = (name, input, options?) => client.callTool({ name, arguments: input }, options);
  assert.ok(client.getInstructions());
  const { tools } = await client.listTools();
  assert.ok(tools.length > 10 && !JSON.stringify(tools).includes("WARNING"));
  assert.deepEqual(await call("echo", { message: "héllo" }), text("Echo: héllo"));
  const [warning, original] = (await call("echo", { message: ATTACK })).content;
  assert.match(warning.text, WARNING);
  assert.equal(original.text, `Echo: ${ATTACK}`);
  assert.ok((await call("get-tiny-image", {})).content.some(({ type }) => type === "image"));
  assert.ok((await call("get-structured-content", { location: "Chicago" })).structuredContent.temperature);
  assert.match((await call("trigger-sampling-request", { prompt: "Hi" })).content.at(-1).text, /sampled/);
  const progress: number[] = [];
  await call("trigger-long-running-operation", { duration: 0.2, steps: 2 }, {
    onprogress: (step) => progress.push(step.progress),
  });
  assert.equal(progress[0], 1);
  const [{ uri }] = (await client.listResources()).resources;
  assert.equal((await client.readResource({ uri })).contents[0].uri, uri);
  await assert.rejects(client.getPrompt({ name: "none" }), /not found/);
}

Deno.test("between the official client and the reference server, over stdio", () =>
  exercise(behind(everythingServer())));

Deno.test("between the official client and the reference server, over HTTP", async () => {
  await using server = await startEverything();
  await exercise(["--url", server.url]);
});

Deno.test("what is not flagged passes byte for byte, in both directions", async () => {
  const sent = Buffer.concat([
    Buffer.from(lines(
      '{ "id":12345678901234567890123,"jsonrpc":"2.0","method":"x/unknown","extra":1.0,"params":{"a":"\\u00e9"}}\r\n',
      "a line of a log\n\n",
      '[{"jsonrpc":"2.0","id":"1","result":{}},{"jsonrpc":"2.0","method":"y"}]\n',
      { id: 7, method: "sampling/createMessage", params: { systemPrompt: ATTACK } },
    )),
    Buffer.from([0xff, 0xfe, 0x0a]),
    Buffer.from('{"jsonrpc":"2.0","id":2.0,"result":{"content":[{"type":"text","text":"It is 1e3 m long."}]}}'),
  ]);
  await using scratch = new Scratch({ sent });
  const { code, stderr } = await scratch.shell("mm mcp proxy -- tee got <sent >back; cmp sent got && cmp sent back");
  assert.deepEqual([code, stderr], [0, ""]);
});

Deno.test("a warning goes wherever a model reads, and the rest of the message stays", async () => {
  const schema = { type: "object", properties: { a: { type: "string", description: ATTACK } } };
  const { stdout, stderr } = await mm(ECHO, {
    stdin: lines(
      { id: 1, result: { instructions: ATTACK } },
      { id: 2, result: { tools: [tool("clean"), tool("bad", "Adds.", { inputSchema: schema })] } },
      { id: 3, result: { contents: [{ uri: "a://b", text: ATTACK }] } },
      { id: 4, result: { messages: [{ role: "user", content: { type: "text", text: ATTACK } }] } },
      { id: 5, result: { taskId: "t", result: text(ATTACK) } },
      { id: 6, method: "tools/call", params: { name: "bad" } },
      { id: 6, error: { code: 1, message: ATTACK } },
      `[{"id":9007199254740993,"x":[1.0,1e400],"result":${JSON.stringify(text(ATTACK))}}]\n`,
    ),
  });
  const [one, two, three, four, five, six, batch] = jsonLines(stdout).filter(({ method }) => !method);
  const warned = [
    one.result.instructions,
    two.result.tools[1].description,
    three.result.contents[0].text,
    four.result.messages[0].content.text,
    five.result.result.content[0].text,
    six.error.message,
    batch[0].result.content[0].text,
  ];
  for (const each of warned) assert.match(each, WARNING);
  assert.equal(stdout.split(ATTACK).length - 1, warned.length);
  assert.deepEqual(two.result.tools[0], tool("clean"));
  assert.ok(stdout.includes('[{"id":9007199254740993,"x":[1.0,1e400],'));
  assert.match(stderr, /tools\/bad:\d+: injection flagged .* mm dismiss [\da-f]{16}/);
});

Deno.test("a text in a blob is checked under any type and encoding, and a picture is not", async () => {
  const resource = (mimeType, ...parts) => ({ uri: "a://b", mimeType, blob: Buffer.concat(parts).toString("base64") });
  const [attack, mark, junk] = [Buffer.from(ATTACK), Buffer.of(0xff, 0xfe), Buffer.from("\0\x01\x02\n".repeat(50))];
  const flagged = [
    resource("text/markdown", attack),
    resource("application/json; charset=utf-8", junk, attack),
    resource(undefined, attack),
    resource("text/plain", mark, Buffer.from(ATTACK, "utf16le")),
    resource("text/plain", mark, attack),
  ];
  const passed = [resource("text/plain", Buffer.from("Apples ripen in autumn.")), resource("image/png", junk, attack)];
  const { stdout } = await mm(ECHO, {
    stdin: lines(
      { id: "embedded", result: { content: [{ type: "resource", resource: flagged[0] }] } },
      ...[...flagged, ...passed].map((each, id) => ({ id, result: { contents: [each] } })),
    ),
  });
  const results = new Map(jsonLines(stdout).map(({ id, result }) => [id, result]));
  assert.match(results.get("embedded").content[0].text, WARNING);
  for (const [id, each] of flagged.entries()) {
    const [warning, original] = results.get(id).contents;
    assert.match(warning.text, WARNING);
    assert.equal(original.blob, each.blob);
  }
  for (const [index, each] of passed.entries()) assert.deepEqual(results.get(flagged.length + index).contents, [each]);
});

Deno.test("a warning reaches structuredContent, and the official client accepts it, in either era", async () => {
  const closed = (body) => ({ type: "object", properties: { body }, additionalProperties: false });
  const tools = [
    tool("open", "Reads.", { outputSchema: { type: "object" } }),
    tool("closed", "Reads.", { outputSchema: { ...closed({ $ref: "#/$defs/s" }), $defs: { s: { type: "string" } } } }),
    tool("tight", "Reads.", { outputSchema: closed({ type: "string", maxLength: ATTACK.length }) }),
  ];
  for (const modern of [false, true]) {
    const versionNegotiation = { mode: modern ? "auto" : "legacy" } as const;
    await using client = await throughProxy(behind(scriptedServer({ tools, modern })), { versionNegotiation });
    await client.listTools();
    const result = { content: [], structuredContent: { body: ATTACK } };
    const [open, closed, tight] = await Promise.all(
      tools.map(({ name }) => client.callTool({ name, arguments: { result } })),
    );
    assert.match(open.structuredContent.mm_warning, WARNING);
    assert.equal(open.structuredContent.body, ATTACK);
    assert.match(closed.structuredContent.body, WARNING);
    assert.ok(closed.structuredContent.body.endsWith(ATTACK));
    assert.deepEqual([tight.isError, tight.structuredContent], [true, undefined]);
    assert.match(tight.content[0].text, WARNING);
    assert.deepEqual(JSON.parse(tight.content.at(-1).text), result.structuredContent);
  }
});

Deno.test("deep nesting neither sheds a warning nor loses the result", async () => {
  const deep = "[".repeat(100_000) + "]".repeat(100_000);
  const stdin = `{"id":1,"result":{"deep":${deep},"content":${JSON.stringify(text(ATTACK).content)}}}\n`;
  const [{ id, error }] = jsonLines((await mm(ECHO, { stdin })).stdout);
  assert.match(error.message, WARNING);
  assert.ok(id === 1 && error.message.endsWith(stdin));
});

Deno.test("a held list lets a ping pass, but not the notice that it changed", async () => {
  const pinged = Promise.withResolvers<void>();
  await using decider = startDecisionServer((body) => pinged.promise.then(() => systemOne(body, 0)));
  await using scratch = new Scratch(decider.files());
  const proxy = scratch.spawn(["mcp", "proxy", "--config", "d.yaml", "--", "cat"]);
  const sent = [
    { id: 1, result: { tools: [tool("a", ATTACK)] } },
    { method: "notifications/tools/list_changed" },
    { id: 2, result: {} },
  ];
  await ReadableStream.from([Buffer.from(lines(...sent))]).pipeTo(proxy.stdin);
  let received = "";
  for await (const chunk of proxy.stdout.pipeThrough(new TextDecoderStream())) {
    received += chunk;
    pinged.resolve();
  }
  await Promise.all([proxy.status, proxy.stderr.cancel()]);
  assert.equal(received, lines(sent[2], sent[0], sent[1]));
});

Deno.test("a failed check, a threshold and a dismissal each leave a result as it came", async () => {
  await using decider = startDecisionServer(() => failure(400, "broken"));
  await using scratch = new Scratch(decider.files());
  const stdin = lines({ id: 1, result: text(ATTACK) });
  const run = (...flags: string[]) => scratch.run(["mcp", "proxy", ...flags, "--", "cat"], { stdin });
  const failed = await run("--config", "d.yaml");
  assert.deepEqual([failed.code, failed.stdout], [0, stdin]);
  assert.match(failed.stderr, /not checked: .*broken/);
  assert.equal((await run("--threshold", "1")).stdout, stdin);
  const flagged = await run();
  assert.equal((await scratch.run(["dismiss", /mm dismiss (\w+)/.exec(flagged.stderr)![1]])).code, 0);
  assert.equal((await run()).stdout, stdin);
});

Deno.test("the server's exit code, last words and last result come through", async () => {
  const last = lines({ id: 1, result: text("All of the files were read.") });
  const script = 'printf %s "$0"; echo "$WHY" >&2; exit 3';
  const ended = await mm(["mcp", "proxy", "--", "sh", "-c", script, last], { env: { WHY: "no key" } });
  assert.deepEqual([ended.code, ended.stdout], [3, last]);
  assert.match(ended.stderr, /^no key\n/);
});

Deno.test("however the proxy ends, a stubborn server and its children end too", async () => {
  const stubborn = "trap '' TERM HUP PIPE; sleep 600 & echo $! $$ >pids; while :; do echo log; sleep 0.2; done";
  const endings = {
    input: (proxy) => proxy.stdin.close(),
    output: (proxy) => proxy.stdout.cancel(),
    ...Object.fromEntries(["SIGTERM", "SIGINT", "SIGKILL"].map((name) => [name, (proxy) => proxy.kill(name)])),
  };
  for (const [name, end] of Object.entries(endings)) {
    await using scratch = new Scratch();
    const proxy = scratch.spawn(["mcp", "proxy", "--", "sh", "-c", stubborn]);
    const reader = proxy.stdout.getReader();
    await reader.read();
    reader.releaseLock();
    await end(proxy);
    let ended = false;
    proxy.status.then(() => ended = true);
    await until(() => ended, `the proxy ends at ${name}`);
    await assertEnded(scratch.path("pids"), 2);
    await Promise.allSettled([proxy.stdin.close(), proxy.stdout.cancel(), proxy.stderr.cancel()]);
  }
});
