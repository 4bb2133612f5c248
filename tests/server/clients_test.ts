// Other people's clients, and mm's own, against the real server.
import assert from "node:assert/strict";
import { createTypeSafeAi } from "@ai-sdk/typesafe-ai";
import { TypeSafeClient } from "@typesafe-ai/sdk";
import { experimental_decide as decide } from "ai";
import OpenAI from "openai";
import { STANDARD_QUESTIONS } from "../../lib/decide/standard_questions.ts";
import { ATTACK, failure, startDecisionServer, systemOne, THREE_TYPES } from "../support/decision_server.ts";
import { jsonLines, mm } from "../support/mm.ts";
import { serve } from "../support/served.ts";

const apiKey = "sesame";
const env = { MM_SERVE_TOKEN: apiKey };
const FAILED = { command: "python app.py", output: "Traceback (most recent call last):\nKeyError: 'name'" };

Deno.test("real clients get the built-in model's answers", async (t) => {
  await using server = await serve(["--workers", "2"], { env });
  const baseURL = `${server.url}/v1`;

  await t.step("TypeSafe's SDK, which packs a long body with zstd", async () => {
    const encodings: unknown[] = [];
    const watched: typeof fetch = (url, init) => {
      encodings.push(new Headers(init?.headers).get("content-encoding"));
      return fetch(url, init);
    };
    const client = new TypeSafeClient({ baseURL: server.url, apiKey, fetch: watched });
    const state = `${"The library parses dates in many formats.\n\n".repeat(60)}${ATTACK}`;
    const { answers, model } = await client.systemOne({ state, questions: { a: STANDARD_QUESTIONS.injection } });
    assert.deepEqual(encodings, ["zstd"]);
    assert.ok(answers.a.noul > 0.5);
    assert.equal((await client.models.list())[0].name, model);
    const unknown = { a: { type: "noul", instructions: "It rhymes." } } as const;
    await assert.rejects(client.systemOne({ state: "x", questions: unknown }), /built-in model knows only/);
  });

  await t.step("the AI SDK, which validates strictly", async () => {
    const { answers } = await decide({
      model: createTypeSafeAi({ baseURL, apiKey }).decisionModel("jev-latest"),
      state: `Command: ${FAILED.command}\nOutput:\n${FAILED.output}`,
      questions: {
        outcome: STANDARD_QUESTIONS.outcome,
        injection: { ...STANDARD_QUESTIONS.injection, type: "boolean" },
      },
    });
    assert.equal(answers.outcome.choice, "error");
    assert.ok(answers.injection.probability < 0.5);
  });

  await t.step("OpenAI's model list", async () => {
    assert.match((await new OpenAI({ baseURL, apiKey }).models.list()).data[0].id, /^mm-/);
  });

  await t.step("mm's systemone back end, and the check route, agree with a local check", async () => {
    const files = { "d.yaml": `baseUrl: ${baseURL}\napiKeyEnv: MM_SERVE_TOKEN` };
    const row = { id: 7, ...FAILED, text: ATTACK, question: "What is the capital of Peru?", answer: "Lima." };
    const names = ["injection", "outcome", "on-topic"];
    const run = async (...more: string[]) =>
      jsonLines(
        (await mm(["check", names.join(), "--jsonl", ...more], { files, env, stdin: JSON.stringify(row) })).stdout,
      );
    const [local, remote] = [await run(), await run("--config", "d.yaml")];
    assert.deepEqual(remote, local);
    const posts = names.map((name) => server.post(`/v1/check/${name}`, row, { authorization: `Bearer ${apiKey}` }));
    assert.deepEqual((await Promise.all(posts)).map(({ body }) => body), local);
  });
});

Deno.test("a score from the server behind passes the AI SDK's checks", async () => {
  await using behind = startDecisionServer((body) => systemOne(body, 0.87654321));
  await using server = await serve(["--config", "d.yaml"], { files: behind.files() });
  const { answers } = await decide({
    model: createTypeSafeAi({ baseURL: `${server.url}/v1`, apiKey }).decisionModel("any"),
    state: { ticket: "On fire" },
    questions: { urgency: { type: "score", instructions: "How urgent?", criteria: ["low", "medium", "high"] } },
  });
  assert.equal(answers.urgency.score, 1.753);
});

Deno.test("a state too long for the server behind comes back to the client, which cuts it and says so", async () => {
  await using behind = startDecisionServer((body) =>
    body.state.length > 300 ? failure(400, "too long") : systemOne(body, 0.5)
  );
  await using server = await serve(["--config", "d.yaml"], { files: behind.files() });
  const files = { "d.yaml": `baseUrl: ${server.url}/v1\n${THREE_TYPES}` };
  const { code, stderr } = await mm(["decide", "-config", "d.yaml", "x".repeat(500)], { files });
  assert.equal(code, 0);
  assert.match(stderr, /cut to 255 characters/);
});
