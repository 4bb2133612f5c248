import assert from "node:assert/strict";
import { tool } from "../support/mcp_servers.ts";
import { jsonLines, mm } from "../support/mm.ts";
import { startMcpServer } from "../support/scripted_mcp_server.ts";
import { toolbox } from "../tools/toolbox.ts";
import { lines, text, throughProxy } from "./proxy_client.ts";

const HELLO = lines({ id: 0, method: "initialize", params: {} }, { method: "notifications/initialized" });
const events = (body: string) => new Response(body, { headers: { "content-type": "text/event-stream" } });

Deno.test("an expired session is started anew, once for all calls, and each call runs once", async () => {
  await using server = startMcpServer({ tools: [tool("add")] });
  await using box = await toolbox({ mcpServers: { web: { url: server.url } }, answer: true });
  for (let round = 0; round < 2; round++) {
    server.sessions.clear();
    assert.deepEqual(await Promise.all([box.output("web_add"), box.output("web_add")]), ["called", "called"]);
    const [session] = server.sessions;
    const sent = server.requests.filter(({ text, headers }) => text && headers.get("mcp-session-id") === session);
    assert.deepEqual(sent.map(({ message }) => message.method), [
      "notifications/initialized",
      "tools/call",
      "tools/call",
    ]);
    assert.equal(server.sessions.size, 1);
  }
});

Deno.test("a 401 names its cause and the remedy, and no error quotes the token", async () => {
  await using server = startMcpServer({}, ({ headers }) => {
    const token = headers.get("authorization");
    return new Response(`bad ${token}`, { status: token?.endsWith("3") ? 403 : 401 });
  });
  const sending = (token: string) => ({ url: server.url, headers: { authorization: `Bearer ${token}` } });
  const mcpServers = { none: { url: server.url }, old: sending("secret-401"), weak: sending("secret-403") };
  await using box = await toolbox({ mcpServers });
  const [none, old, weak] = box.registry.servers.map(({ error }) => error!);
  assert.match(none, /^HTTP 401: the server wants credentials.* --header.* headers in an agent file/);
  assert.match(old, /^HTTP 401: the server refused the credentials/);
  assert.match(weak, /^HTTP 403: .*bad Bearer \*\*\*$/);
});

Deno.test("the proxy sends bodies and headers as given, takes up a broken stream, and ends its session", async () => {
  const big = '{"jsonrpc":"2.0", "id":9007199254740993,"method":"x/big","more":1.0}\n';
  await using server = startMcpServer({}, ({ headers }, { method }) => {
    if (method === "x/big") return new Response('{"id":9007199254740993,\n"result":{},"more":1.0}');
    if (method === "x/broken") return events("id: e1\nretry: 1\ndata:\n\n");
    if (method === "x/silent") return events("");
    if (method === "x/down") return new Response("try later", { status: 503 });
    if (headers.get("last-event-id") === "e1") return events('data: {"id":1,"result":{"late":true}}\n\n');
  });
  const { code, stdout } = await mm(["mcp", "proxy", "--url", server.url, "--header", "X-Key: ${KEY}"], {
    env: { KEY: "k1" },
    stdin: lines(HELLO, big, { id: 1, method: "x/broken" }, { id: 2, method: "x/silent" }, { id: 3, method: "x/down" }),
  });
  const reply = (wanted: number) => jsonLines(stdout).find(({ id }) => id === wanted);
  assert.equal(code, 0);
  assert.ok(stdout.includes('{"id":9007199254740993, "result":{},"more":1.0}\n'));
  assert.deepEqual(reply(1).result, { late: true });
  assert.match(reply(2).error.message, /holds no answer/);
  assert.equal(reply(3).error.message, "HTTP 503: try later");
  assert.ok(server.requests.some(({ text }) => text === big));
  assert.equal(server.requests.at(-1)!.method, "DELETE");
  for (const { headers } of server.requests.slice(1)) {
    assert.deepEqual([headers.get("x-key"), headers.get("mcp-protocol-version")], ["k1", "2025-06-18"]);
    assert.ok(server.sessions.has(headers.get("mcp-session-id")));
  }
});

Deno.test("in the newer era, headers repeat the body, and a cancelled call is only closed", async () => {
  const inputSchema = { type: "object", properties: { region: { type: "string", "x-mcp-header": "Region" } } };
  const [opened, closed] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  await using server = startMcpServer(
    { modern: true, tools: [tool("add", "Adds.", { inputSchema })] },
    (_, { params }) => {
      if (params?.name !== "slow") return;
      const start = (stream) => opened.resolve(stream.enqueue(new TextEncoder().encode(": open\n\n")));
      return events(new ReadableStream({ start, cancel: () => closed.resolve() }));
    },
  );
  await using client = await throughProxy(["--url", server.url], { versionNegotiation: { mode: "auto" } });
  await client.listTools();
  const { content } = await client.callTool({ name: "add", arguments: { region: "Zürich" } });
  assert.deepEqual({ content }, text("called"));
  const { headers } = server.requests.at(-1)!;
  assert.deepEqual(
    ["protocol-version", "method", "name", "param-region"].map((name) => headers.get(`mcp-${name}`)),
    ["2026-07-28", "tools/call", "add", "=?base64?WsO8cmljaA==?="],
  );
  const stop = new AbortController();
  opened.promise.then(() => stop.abort());
  await assert.rejects(client.callTool({ name: "slow" }, { signal: stop.signal }));
  await closed.promise;
  assert.equal(server.requests.at(-1)!.message.method, "tools/call");
});

Deno.test("a redirect is followed on the same server only", async () => {
  await using other = startMcpServer({});
  await using server = startMcpServer({ tools: [tool("add")] }, ({ url }) => {
    const location = { moved: "/mcp", away: other.url }[url.split("?")[1]];
    return location && new Response(null, { status: 307, headers: { location } });
  });
  await using box = await toolbox({
    mcpServers: { a: { url: `${server.url}?moved` }, b: { url: `${server.url}?away` } },
  });
  assert.equal(box.registry.servers[0].tools, 1);
  assert.match(box.registry.servers[1].error!, /^HTTP 307: the server redirects/);
  assert.deepEqual(other.requests, []);
});
