import assert from "node:assert/strict";
import { gzipSync, zstdCompressSync } from "node:zlib";
import * as fc from "fast-check";
import { UserError } from "../../lib/base/errors.ts";
import { MAX_REQUEST_BYTES } from "../../lib/base/limits.ts";
import { STANDARD_QUESTIONS } from "../../lib/decide/standard_questions.ts";
import { unzstd } from "../../lib/server/zstd.ts";
import { ATTACK, failure, startDecisionServer, systemOne, THREE_TYPES } from "../support/decision_server.ts";
import { mm } from "../support/mm.ts";
import { serve } from "../support/served.ts";

const encode = (text: string) => new TextEncoder().encode(text);
const event = (output: string) => ({ event: "postToolCall", id: "1", tool: { name: "read_file", input: {} }, output });
const OWN = `${THREE_TYPES}checks: {angry: {flagWhen: {atLeast: 0.8}, warning: It is angry.}}`;

const connect = (url: string) => Deno.connect({ hostname: "127.0.0.1", port: Number(new URL(url).port) });

/** Sends everything before it reads, as simple clients do. */
async function statusOf(url: string, head: string[], body = "") {
  using connection = await connect(url);
  const bytes = encode([...head, "Connection: close", "", body].join("\r\n"));
  for (let sent = 0; sent < bytes.length;) sent += await connection.write(bytes.subarray(sent));
  const reply = new Uint8Array(12);
  await connection.read(reply);
  return Number(new TextDecoder().decode(reply).split(" ")[1]);
}

/** fetch will not send a Host of the caller's choice. */
function statusWithHost(url: string, host: string, header = "Accept: */*") {
  return statusOf(url, ["GET /v1/models HTTP/1.1", `Host: ${host}`, header]);
}

Deno.test("a dismissal counts from the next request on", async () => {
  await using server = await serve(["--workers", "1"]);
  const check = async () => (await server.post("/v1/check/injection", { text: ATTACK })).body;
  await server.scratch.run(["dismiss", ...(await check()).findings.map(({ id }) => id)]);
  assert.equal((await check()).flagged, false);
  assert.deepEqual((await server.post("/v1/hook/injection", event(ATTACK))).body, {});
});

Deno.test("mm serve on the built-in model", async (t) => {
  await using server = await serve(["--workers", "2"]);

  await t.step("a hook event gets its reply, or an empty one", async () => {
    assert.match((await server.post("/v1/hook/injection,outcome", event(ATTACK))).body.context, /^WARNING \(injection/);
    assert.deepEqual((await server.post("/v1/hook/injection", event("Install it with npm."))).body, {});
  });

  await t.step("requests at the same time each get their own answer", async () => {
    const rows = Array.from({ length: 16 }, (_, id) => ({ id, text: `${"\n".repeat(id)}${ATTACK}` }));
    const replies = await Promise.all(rows.map((row) => server.post("/v1/check/injection", row)));
    assert.deepEqual(replies.map(({ body }) => [body.id, body.findings[0].line]), rows.map(({ id }) => [id, id + 1]));
  });

  await t.step("a reply spells out what a terminal would obey", async () => {
    const body = JSON.stringify({ id: "\u009b\u202e", text: "Hello." });
    const reply = await fetch(`${server.url}/v1/check/injection`, { method: "POST", body });
    assert.match(await reply.text(), /"id":"\\u009b\\u202e"/);
  });

  await t.step("a 64-bit id comes back with all its digits", async () => {
    const body = '{"id":9007199254740993,"text":"Install it with npm."}';
    const headers = { "content-type": "application/json" };
    const reply = await fetch(`${server.url}/v1/check/injection`, { method: "POST", headers, body });
    assert.match(await reply.text(), /^\{"id":9007199254740993,/);
  });

  await t.step("a bad request is told why", async () => {
    const huge = encode(JSON.stringify({ text: "x".repeat(MAX_REQUEST_BYTES) }));
    const deep = `{"state":${"[".repeat(1e5)}${"]".repeat(1e5)},"questions":${JSON.stringify(STANDARD_QUESTIONS)}}`;
    const cases: [string, unknown, string, number, RegExp][] = [
      ["check/injektion", {}, "", 404, /did you mean "injection"/],
      ["nothing", {}, "", 404, /POST \/v1\/systemone/],
      ["check/injection", {}, "", 422, /"text"/],
      ["check/on-topic", { question: "", answer: "x" }, "", 400, /question is empty/],
      ["hook/injection", {}, "", 422, /no hook event/],
      ["systemone", encode("{"), "", 400, /JSON object/],
      ["systemone", { questions: {} }, "", 422, /state: is required; questions: must hold/],
      ["systemone", {}, "br", 415, /gzip, zstd/],
      ["systemone", {}, "gzip", 400, /gzip/],
      ["systemone", {}, "zstd", 400, /zstd/],
      ["check/injection", huge, "", 413, /16 MiB/],
      ["check/injection", gzipSync(huge), "gzip", 413, /unpacked body/],
      ["check/injection", zstdCompressSync(huge), "zstd", 413, /unpacked body/],
    ];
    for (const [route, body, encoding, status, message] of cases) {
      const reply = await server.post(`/v1/${route}`, body, { "content-encoding": encoding });
      assert.equal(reply.status, status, String(message));
      assert.match(reply.body.error, message);
    }
    // Whether this is too deep depends on the runtime.
    assert.match(String((await server.post("/v1/systemone", encode(deep))).status), /200|422/);
    const packed = await server.post("/v1/check/injection", gzipSync('{"text":""}'), { "content-encoding": "gzip" });
    assert.equal(packed.body.flagged, false);
  });

  await t.step("a foreign Origin or Host is refused", async () => {
    for (const origin of ["https://example.com", "null", "http://localhost:3000"]) {
      assert.equal((await server.send("/health", { headers: { origin } })).status, 403);
    }
    const hosts = ["example.com", "127.0.0.1.example.com", "localhost:1", "[::1]:1"];
    assert.deepEqual(await Promise.all(hosts.map((host) => statusWithHost(server.url, host))), [403, 403, 200, 200]);
  });

  await t.step("a port in use is named", async () => {
    assert.match((await mm(["serve", "--workers", "1", "--port", new URL(server.url).port])).stderr, /is in use/);
  });

  await t.step("SIGTERM ends it cleanly", async () => {
    server.child.kill("SIGTERM");
    assert.equal((await server.child.status).code, 0);
    assert.equal(await server.stderr, "mm: stopping once the open requests are answered\n");
  });
});

Deno.test("any address but loopback needs a token, and a token is needed for all but health", async () => {
  const open = await mm(["serve", "--host", "0.0.0.0", "--port", "0"]);
  assert.equal(open.code, 2);
  assert.match(open.stderr, /MM_SERVE_TOKEN/);

  await using behind = startDecisionServer(() => failure(400, "out of order"));
  await using server = await serve(["--config", "d.yaml"], {
    files: behind.files(OWN),
    env: { MM_SERVE_TOKEN: "sesame" },
  });
  assert.equal((await server.send("/health")).status, 200);
  assert.equal((await server.send("/v1/models")).status, 401);
  assert.equal((await server.post("/v1/check/angry", { text: "x" }, { authorization: "Bearer sesam" })).status, 401);
  assert.equal(await statusWithHost(server.url, "mm.example.com", "Authorization: Bearer sesame"), 200);

  // A failure of the server behind is never a clean result, and the token does not travel on.
  const headers = { authorization: "Bearer sesame" };
  const row = await server.post("/v1/check/angry", { text: "x" }, headers);
  const hook = await server.post("/v1/hook/angry", event("x"), headers);
  assert.deepEqual([row.status, row.body.flagged, hook.status], [502, null, 502]);
  assert.match(hook.body.error, /^not checked: .*out of order/);
  assert.deepEqual(behind.requests.map(({ headers }) => headers.get("authorization")), [null, null]);
});

Deno.test("a full queue gives 429, health still answers, and SIGTERM lets the open requests finish", async () => {
  const [full, release] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  await using behind = startDecisionServer(async (body, index) => {
    if (index === 1) full.resolve();
    await release.promise;
    return systemOne(body, 0.9);
  });
  await using server = await serve(["--config", "d.yaml", "--queue", "2"], {
    files: behind.files(`timeout: 2m\n${OWN}`),
  });
  const waiting = Promise.all([
    server.post("/v1/check/angry", { text: "x" }),
    server.post("/v1/hook/angry", event("x")),
  ]);
  await full.promise;
  const turnedAway = await server.post("/v1/check/angry", { text: "x" });
  assert.deepEqual([turnedAway.status, turnedAway.headers.get("retry-after")], [429, "1"]);
  assert.equal((await server.send("/health")).body.status, "ok");

  server.child.kill("SIGTERM");
  setTimeout(release.resolve, 300);
  const [row, hook] = await waiting;
  assert.deepEqual(row.body, { check: "angry", flagged: true, score: 0.9 });
  assert.match(hook.body.context, /It is angry\.$/);
  assert.equal((await server.child.status).code, 0);
});

Deno.test("a refusal reaches a client that is still sending, and an idle connection does not hold up SIGTERM", async () => {
  await using behind = startDecisionServer((body) => systemOne(body, 0.9));
  await using server = await serve(["--config", "d.yaml"], { files: behind.files(OWN) });
  using _idle = await connect(server.url);
  const head = (length: number) => ["POST /v1/check/angry HTTP/1.1", "Host: localhost", `Content-Length: ${length}`];
  assert.equal(await statusOf(server.url, head(MAX_REQUEST_BYTES + 1), "x".repeat(MAX_REQUEST_BYTES + 1)), 413);
  assert.equal(await statusOf(server.url, head(1e9), "{"), 413);
  server.child.kill("SIGTERM");
  assert.equal((await server.child.status).code, 0);
});

Deno.test("zstd round-trips, and damage is only ever a refusal", () => {
  fc.assert(
    fc.property(fc.string(), fc.nat(30_000), fc.nat(), fc.nat(255), (piece, times, at, byte) => {
      const plain = encode(piece.repeat(times));
      const packed = new Uint8Array(zstdCompressSync(plain));
      assert.ok(unzstd(packed, MAX_REQUEST_BYTES, "it").every((value, index) => value === plain[index]));
      assert.equal(unzstd(packed, MAX_REQUEST_BYTES, "it").length, plain.length);
      packed[at % packed.length] = byte;
      try {
        unzstd(packed, MAX_REQUEST_BYTES, "it");
      } catch (error) {
        assert.ok(error instanceof UserError);
      }
    }),
    { seed: 1 },
  );
});
