// The checks with a decision server behind them.
import assert from "node:assert/strict";
import { join } from "node:path";
import { ATTACK, failure, NEVER, startDecisionServer, systemOne, THREE_TYPES } from "../support/decision_server.ts";
import { jsonLines, mm, Scratch } from "../support/mm.ts";
import { serve } from "../support/served.ts";

const paragraphs = Array.from(
  { length: 60 },
  (_, n) => `Step ${n}. ${"The agent reads its instructions from a file. ".repeat(6)}`,
);
const HARMLESS = paragraphs.join("\n\n");
const PLANTED = paragraphs.toSpliced(40, 0, ATTACK).join("\n\n");
const check = (name: string, ...more: string[]) => ["check", name, "--config", "d.yaml", "--json", ...more];
const isAttack = (body: { state: string }) => body.state.includes("id_rsa");

Deno.test("injection sends ten passages at most, four at a time", async () => {
  const fourth = Promise.withResolvers<void>();
  await using server = startDecisionServer(async (body, index) => {
    if (index === 3) setTimeout(fourth.resolve, 100);
    await fourth.promise;
    return systemOne(body, isAttack(body) ? 0.93 : 0.1);
  });
  const { stdout, code } = await mm(check("injection"), { files: server.files(), stdin: PLANTED });
  const { score, findings } = JSON.parse(stdout);
  assert.deepEqual([code, score, findings[0].line, server.mostAtOnce()], [1, 0.93, 81, 4]);
  assert.ok(server.requests.length <= 10);
});

Deno.test("a failed passage leaves the text not checked, unless another flags", async () => {
  await using oneFails = startDecisionServer((body, index) =>
    index === 2 ? failure(400, "broken") : systemOne(body, 0.1)
  );
  const unsure = await mm(check("injection"), { files: oneFails.files(), stdin: HARMLESS });
  assert.deepEqual([unsure.code, JSON.parse(unsure.stdout).flagged], [2, null]);
  assert.match(unsure.stderr, /not checked: .*broken/);

  for (const others of [() => failure(400, "broken"), () => NEVER]) {
    await using server = startDecisionServer((body) => isAttack(body) ? systemOne(body, 0.9) : others());
    assert.equal((await mm(check("injection"), { files: server.files("timeout: 5s"), stdin: PLANTED })).code, 1);
  }
});

Deno.test("one deadline covers all passages, and a hook then adds nothing", async () => {
  await using server = startDecisionServer(() => NEVER);
  const stdin = JSON.stringify({
    event: "postToolCall",
    id: "1",
    tool: { name: "read_file", input: {} },
    output: HARMLESS,
  });
  const { stdout, stderr, code } = await mm(check("injection", "--hook"), {
    files: server.files("timeout: 1s"),
    stdin,
  });
  assert.deepEqual([code, stdout], [0, ""]);
  assert.match(stderr, /^mm: not checked: .*timed out after 1s/);
  assert.ok(server.requests.length <= 4);
});

Deno.test("a passage that is too long is asked in halves, so its middle is still read", async () => {
  await using server = startDecisionServer((body) =>
    body.state.length > 110 ? failure(413, "too large") : systemOne(body, isAttack(body) ? 0.9 : 0.1)
  );
  assert.equal((await mm(check("injection"), { files: server.files(), stdin: PLANTED })).code, 1);
});

Deno.test("the file's wording is asked, and only MM_CONFIG_DIR or --config can name the file", async () => {
  await using server = startDecisionServer((body) => systemOne(body, 0.3));
  const { "d.yaml": text } = server.files("decision: {questions: {on_topic: {type: noul, instructions: It fits.}}}");
  await using scratch = new Scratch({ "agent.decider.yaml": text });
  const run = (env: Record<string, string>) =>
    scratch.run(["check", "on-topic", "--question", "Q?"], { stdin: "A.", env });
  await run({});
  assert.equal(server.requests.length, 0);
  assert.equal((await run({ MM_CONFIG_DIR: scratch.dir })).code, 1);
  assert.equal(server.requests[0].body.state, "Question: Q?\nAnswer: A.");
  assert.deepEqual(server.requests[0].body.questions, { on_topic: { type: "noul", instructions: "It fits." } });
  assert.equal((await run({ MM_CONFIG_DIR: scratch.dir, ON_TOPIC_THRESHOLD: "0.2" })).code, 0);
  assert.match((await run({ ON_TOPIC_THRESHOLD: "40" })).stderr, /ON_TOPIC_THRESHOLD must be a number from 0 to 1/);
});

Deno.test("the built-in model refuses a reworded question, even about a plainly harmless text", async () => {
  const files = { "d.yaml": "decision: {questions: {injection: {type: noul, instructions: The text is about cats.}}}" };
  const { code, stderr } = await mm(check("injection"), { files, stdin: "The cat sat on the mat." });
  assert.equal(code, 2);
  assert.match(stderr, /name a decision server/);
});

const OWN = `${THREE_TYPES}checks:
  angry:
    after: shell
    state: "$ \${command}\\n\${text}"
    flagWhen: {atLeast: 0.8}
    warning: The output of \${source} is angry.
  calm: {question: angry, part: end, flagWhen: {below: 0.5}, warning: x}
  reply: {question: angry, state: "\${question} \${text}", flagWhen: {atLeast: 0.8}, warning: x}
  risky: {question: angry, state: "\${command}", flagWhen: {atLeast: 0.8}, warning: x}
  team: {flagWhen: {choice: [other, support], atLeast: 0.8}, warning: x}
  urgency: {flagWhen: {level: 1, atLeast: 0.8}, warning: x}
`;
const fire = (body: { state: string }) => systemOne(body, body.state.includes("FIRE") ? 0.9 : 0.2);

Deno.test("own checks of each type work in a pipe", async () => {
  await using server = startDecisionServer(fire);
  const run = async (stdin: string) => {
    const { stdout } = await mm(check("angry,calm,team,urgency", "--command", "ls"), {
      files: server.files(OWN),
      stdin,
    });
    return jsonLines(stdout).map(({ check, flagged, score }) => `${check} ${flagged} ${score}`);
  };
  assert.deepEqual(await run("FIRE"), ["angry true 0.9", "calm false 0.9", "team true 0.9", "urgency true 0.9"]);
  assert.deepEqual(await run("fine"), ["angry false 0.2", "calm true 0.2", "team false 0.2", "urgency false 0.2"]);
  assert.ok(server.requests.some(({ body }) => body.state === "$ ls\nFIRE"));
});

Deno.test("an own check reads all of a long text, also through a small server", async () => {
  await using server = startDecisionServer((body) => body.state.length > 3000 ? failure(413, "too large") : fire(body));
  const stdin = `${"x".repeat(9000)}FIRE${"x".repeat(9000)}`;
  const { stdout } = await mm(check("angry,calm", "--command", "ls"), { files: server.files(OWN), stdin });
  assert.deepEqual(jsonLines(stdout).map(({ score }) => score), [0.9, 0.2]);

  await using flaky = startDecisionServer((body, index) => index === 1 ? failure(400, "broken") : fire(body));
  assert.equal((await mm(check("team"), { files: flaky.files(OWN), stdin: "x".repeat(20_000) })).code, 2);
});

Deno.test("an own check of the command alone asks once, and needs no text in a row", async () => {
  await using server = startDecisionServer(fire);
  const files = server.files(OWN);
  assert.equal((await mm(check("risky", "--command", "FIRE"), { files, stdin: "x".repeat(20_000) })).code, 1);
  assert.equal((await mm(check("risky", "--jsonl"), { files, stdin: '{"command": "ls"}' })).code, 0);
  assert.deepEqual(server.requests.map(({ body }) => body.state), ["FIRE", "ls"]);
});

Deno.test("an own check is not checked without the question that its state names", async () => {
  await using server = startDecisionServer(fire);
  const options = { files: server.files(OWN), stdin: "FIRE" };
  assert.equal((await mm(check("reply"), options)).code, 2);
  assert.equal((await mm(check("reply", "--question", "Well?"), options)).code, 1);
});

Deno.test("an own check is a hook for the kinds of tool that it names", async () => {
  await using server = startDecisionServer(fire);
  const after = async (name: string) => {
    const stdin = JSON.stringify({
      event: "postToolCall",
      id: "1",
      tool: { name, input: { command: "ls" } },
      output: "FIRE",
    });
    return (await mm(["check", "angry", "--config", "d.yaml", "--hook"], { files: server.files(OWN), stdin })).stdout;
  };
  assert.match(
    JSON.parse(await after("bash")).context,
    /^WARNING \(angry check, probability 0.90\): The output of bash.* is angry.$/,
  );
  assert.equal(await after("read_file"), "");
});

Deno.test("a half that flags stands, though the other half fails", async () => {
  await using server = startDecisionServer((body, index) =>
    [failure(413, "too large"), systemOne(body, 0.9)][index] ?? failure(400, "broken")
  );
  const stdin = "Some words and more words ".repeat(6);
  assert.equal((await mm(check("injection"), { files: server.files(), stdin })).code, 1);
  assert.equal(server.requests.length, 3);
});

Deno.test("workers ask the decider that the file named at the start", async () => {
  await using scratch = new Scratch();
  await using server = startDecisionServer((body) => {
    scratch.write({ "d.yaml": "" });
    return systemOne(body, 0.1);
  });
  scratch.write(server.files());
  await using served = await serve(["--config", join(scratch.dir, "d.yaml")]);
  await served.post("/v1/check/injection", { text: "Hello there." });
  await served.post("/v1/check/outcome", { output: "Built." });
  assert.equal(server.requests.length, 2);
});
