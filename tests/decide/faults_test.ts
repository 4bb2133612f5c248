import assert from "node:assert/strict";
import { failure, NEVER, startDecisionServer, systemOne, THREE_TYPES } from "../support/decision_server.ts";
import { jsonLines, mm } from "../support/mm.ts";

const DECIDE = ["decide", "-config", "d.yaml"];
const rows = (states: string[]) => states.map((state, id) => JSON.stringify({ id, state })).join("\n");

Deno.test("a bad reply fails its own row, with the server's complaint and without the key", async () => {
  const withAnswer = (id: string, answer: unknown) => (body: object) => {
    const reply = systemOne(body, 0.5);
    return { ...reply, answers: { ...reply.answers, [id]: answer } };
  };
  const cases: [(body: object) => object, RegExp][] = [
    [() => failure(401, { error: { message: "bad key sesame-123" } }), /401: bad key \[key\]; check apiKeyEnv/],
    [() => failure(404, { error: "model 'x' not found" }), /404: model 'x' not found/],
    [() => failure(400, { detail: { error_type: "api_usage_error", message: "No" } }), /No \(api_usage_error\)$/],
    [
      () => failure(422, { detail: [{ loc: ["body", "x"], msg: "Required", input: "ECHO" }] }),
      /422: Required \(body.x\)$/,
    ],
    [() => failure(400, "plain \x1b[2J text"), /400: plain \\u\{1b\}\[2J text/],
    [() => failure(307, "", { location: "/elsewhere" }), /redirects are not followed/],
    [() => failure(429, "slow down", { "retry-after": "3600" }), /429: slow down; it asks for a wait of 3600s/],
    [() => failure(200, "<html>"), /did not answer with a JSON object/],
    [() => failure(200, " ".repeat(9 << 20)), /answered with more than/],
    [() => ({ error: { message: "out of memory" } }), /200: out of memory/],
    [withAnswer("angry", undefined), /"angry": the reply has none/],
    [withAnswer("angry", { type: "noul", noul: 7 }), /no probability from 0 to 1/],
    [withAnswer("angry", { type: "noul", noul: null }), /no probability from 0 to 1/],
    [withAnswer("angry", { type: "choice", noul: 0.5 }), /not of type noul/],
    [withAnswer("team", { type: "choice", probabilities: { sales: 1 } }), /for "other"/],
    [withAnswer("team", { type: "choice", probabilities: { sales: 1, other: 1, support: 1 } }), /add up to 3/],
  ];
  await using server = startDecisionServer((body) => cases[body.state][0](body));
  const { stdout, stderr, code } = await mm([...DECIDE, "--jsonl"], {
    files: server.files(`apiKeyEnv: KEY\n${THREE_TYPES}`),
    env: { KEY: "sesame-123" },
    stdin: rows(Object.keys(cases)),
  });
  assert.equal(code, 2);
  const results = jsonLines(stdout);
  cases.forEach(([, message], index) => assert.match(results[index].error, message));
  assert.doesNotMatch(stdout + stderr, /sesame/);
  assert.equal(server.requests.length, cases.length, "none of these is worth a retry");
});

Deno.test("retries honour Retry-After, and end", async () => {
  await using server = startDecisionServer((body, index) =>
    index === 1 ? systemOne(body, 0.5) : failure(index ? 503 : 429, "busy", { "retry-after": index ? "0" : "1" })
  );
  const options = { files: server.files(THREE_TYPES) };
  assert.equal((await mm([...DECIDE, "x"], options)).code, 0);
  assert.ok(server.requests[1].at - server.requests[0].at >= 990);
  assert.match((await mm([...DECIDE, "x"], options)).stderr, /503: busy/);
  assert.equal(server.requests.length, 2 + 3);
});

Deno.test("a server that stalls, breaks off or has gone gives exit code 2 and the cause", async () => {
  const partial = (then: (stream: ReadableStreamDefaultController) => void) => () =>
    new Response(new ReadableStream({ start: (stream) => (stream.enqueue(new Uint8Array([123])), then(stream)) }));
  const cases: [() => object, RegExp][] = [
    [() => NEVER, /timed out after 1s/],
    [partial(() => {}), /timed out after 1s/],
    [partial((stream) => stream.close()), /did not answer with a JSON object/],
  ];
  let files;
  for (const [respond, message] of cases) {
    await using server = startDecisionServer(respond);
    files = server.files(`timeout: 1s\n${THREE_TYPES}`);
    const { stderr, code } = await mm([...DECIDE, "x"], { files });
    assert.equal(code, 2);
    assert.match(stderr, message);
  }
  assert.match((await mm([...DECIDE, "x"], { files })).stderr, /nothing listens at http:\/\/127/);
});

Deno.test("a state that is too long, in any server's words, loses its middle and is asked again", async () => {
  const refusals = [
    () => failure(413, "request body too large"),
    () => failure(400, { detail: { error_type: "max_tokens_exceeded" } }),
    () => failure(400, { error: "prompt has 3000 tokens; input is never truncated" }),
    () => failure(500, { error: { message: "input (900 tokens) is too large to process" } }),
  ];
  await using server = startDecisionServer((body, index) => refusals[index]?.() ?? systemOne(body, 0.5));
  const { code, stderr } = await mm(DECIDE, {
    files: server.files(THREE_TYPES),
    stdin: `START${"😀".repeat(4000)}END`,
  });
  assert.equal(code, 0);
  assert.match(stderr, /cut to \d+ characters/);
  assert.equal(server.requests.length, 5);
  assert.match(server.requests[4].body.state, /^START(😀){100,130}\n\[…\]\n(😀)+END$/);
});

Deno.test("a server that is slow or busy is asked again about the whole state", async () => {
  const complaints = [failure(503, "the queue is too long"), failure(500, "the model took too long")];
  await using server = startDecisionServer((body, index) => complaints[index] ?? systemOne(body, 0.5));
  const state = "x".repeat(1000);
  assert.equal((await mm([...DECIDE, state], { files: server.files(THREE_TYPES) })).code, 0);
  assert.deepEqual(server.requests.map(({ body }) => body.state), [state, state, state]);
});

Deno.test("a deadline that passes between two tries keeps the server's complaint", async () => {
  await using server = startDecisionServer(() => failure(503, "loading the model", { "retry-after-ms": "2999" }));
  const { stderr } = await mm([...DECIDE, "x"], { files: server.files(`timeout: 3s\n${THREE_TYPES}`) });
  assert.match(stderr, /timed out after 3s.*503: loading the model/);
});

Deno.test("a server that finds everything too long is not asked for ever", async () => {
  await using server = startDecisionServer(() => failure(413, "too large"));
  const { code, stderr } = await mm([...DECIDE, "x".repeat(1000)], { files: server.files(THREE_TYPES) });
  assert.deepEqual([code, server.requests.length], [2, 5]);
  assert.match(stderr, /413: too large/);
});

Deno.test("rows come out in order, four at a time, with bad ones reported in place", async () => {
  const fourth = Promise.withResolvers<void>();
  await using server = startDecisionServer(async (body, index) => {
    if (index === 3) fourth.resolve();
    await fourth.promise;
    if (body.state === "0") await new Promise((resolve) => setTimeout(resolve, 100));
    return systemOne(body, Number(body.state) / 10 || 0);
  });
  const deepId = `{"id":${"[".repeat(1e5)}${"]".repeat(1e5)},"state":"x"}`;
  const stdin = `${rows([..."0123456789"])}\n\nnot json\n{"id":"a","state":5}\n${deepId}\n{"state":{"a":1}}\n`;
  const { stdout, code } = await mm([...DECIDE, "--jsonl"], { files: server.files(THREE_TYPES), stdin });
  const results = jsonLines(stdout);
  assert.deepEqual([code, results.length, server.mostAtOnce()], [2, 14, 4]);
  results.slice(0, 10).forEach(({ id, answers }, at) => assert.deepEqual([id, answers.angry.noul], [at, at / 10]));
  assert.deepEqual(results[10], { error: "line 12: the row is no JSON object" });
  assert.match(results[11].error, /^line 13: .*"state"/);
  assert.ok(server.requests.some(({ body }) => body.state === '{"a":1}'));
});

Deno.test("a key that is missing, broken or in the wrong place is never repeated", async () => {
  const cases: [string, Record<string, string>, RegExp][] = [
    ["apiKeyEnv: MY_KEY", {}, /MY_KEY is not set/],
    ["apiKeyEnv: MY_KEY", { MY_KEY: "sesame\nsesame" }, /MY_KEY holds a line break/],
    ["apiKeyEnv: gsk_sesame", {}, /is not set/],
    ["apiKeyEnv: sk-sesame", {}, /not a key/],
  ];
  await using server = startDecisionServer(() => ({}));
  for (const [line, env, message] of cases) {
    const { stderr } = await mm([...DECIDE, "x"], { files: server.files(`${line}\n${THREE_TYPES}`), env });
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /sesame/);
  }
  assert.equal(server.requests.length, 0);
});

Deno.test("a server that dies in the middle of each reply is tried three times", async () => {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  let connections = 0;
  const serving = (async () => {
    for await (const connection of listener) {
      connections++;
      await connection.read(new Uint8Array(65536));
      await connection.write(new TextEncoder().encode("HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\n{"));
      connection.close();
    }
  })();
  const files = { "d.yaml": `baseUrl: http://127.0.0.1:${listener.addr.port}/v1\n${THREE_TYPES}` };
  const { code, stderr } = await mm([...DECIDE, "x"], { files });
  listener.close();
  await serving;
  assert.deepEqual([code, connections], [2, 3]);
  assert.match(stderr, /^mm: cannot reach .*\n$/);
});
