import assert from "node:assert/strict";
import { startDecisionServer, systemOne, THREE_TYPES } from "../support/decision_server.ts";
import { mm } from "../support/mm.ts";

const DECIDE = ["decide", "-config", "d.yaml", "My printer is on fire"];

/** The same opinion, whichever protocol carried it. */
const ANSWERS = {
  angry: { type: "noul", noul: 0.9 },
  team: { type: "choice", choice: "support", probabilities: { sales: 0.1, other: 0, support: 0.9 }, confidence: 0.85 },
  urgency: {
    type: "score",
    score: 1.8,
    legend: { 0: "low", 1: "medium", 2: "high" },
    probabilities: { 0: 0.1, 1: 0, 2: 0.9 },
    confidence: 0.7,
  },
};

Deno.test("systemone answers all three types, with mm's own confidence", async () => {
  await using server = startDecisionServer((body) => systemOne(body, 0.9));
  const files = server.files(`model: nimble\napiKeyEnv: KEY\n${THREE_TYPES}`);
  const { stdout, code } = await mm(DECIDE, { files, env: { KEY: "sesame" } });
  assert.equal(code, 0);
  assert.deepEqual(JSON.parse(stdout), {
    model: "mock-1",
    answers: ANSWERS,
    usage: { input_tokens: 7, output_tokens: 0 },
  });
  const [{ path, headers, body }] = server.requests;
  assert.deepEqual([path, headers.get("authorization")], ["/v1/systemone", "Bearer sesame"]);
  assert.deepEqual(Object.keys(body), ["model", "state", "questions"]);
  assert.deepEqual([body.model, body.state], ["nimble", "My printer is on fire"]);
});

Deno.test("a question without instructions is given some, which Ollama and llama.cpp require", async () => {
  await using server = startDecisionServer((body) => systemOne(body, 0.5));
  const files = server.files("decision: {questions: {pet: {type: choice, criteria: {cat: null, dog: null}}}}");
  assert.equal((await mm(["decide", "-config", "d.yaml", "Woof"], { files })).code, 0);
  assert.match(server.requests[0].body.questions.pet.instructions, /\w/);
});

Deno.test("a maker's key goes to no other server", async () => {
  await using server = startDecisionServer((body) => systemOne(body, 0.9));
  await mm(DECIDE, { files: server.files(THREE_TYPES), env: { TYPESAFE_API_KEY: "a", OPENAI_API_KEY: "b" } });
  assert.equal(server.requests[0].headers.get("authorization"), null);
});

const listed = (pairs: [unknown, number][]) => pairs.map(([value, probability]) => ({ value, probability }));
const DECISIONS = [
  { type: "predicate", name: "angry", probability: 0.9 },
  { type: "choice", name: "team", probabilities: listed([["support", 0.9], ["sales", 0.1], ["other", 0]]) },
  { type: "score", name: "urgency", probabilities: listed([[0, 0.1], [1, 0], [2, 0.9]]) },
];

Deno.test("decisions speaks OpenAI's shape", async () => {
  await using server = startDecisionServer(() => ({ model: "luna", answers: DECISIONS }));
  const { stdout } = await mm(DECIDE, { files: server.files(`provider: decisions\n${THREE_TYPES}`) });
  assert.deepEqual(JSON.parse(stdout).answers, ANSWERS);
  assert.equal(server.requests[0].path, "/v1/decisions");
  assert.deepEqual(server.requests[0].body, {
    model: "gpt-6-luna",
    input: "My printer is on fire",
    questions: [
      { type: "predicate", name: "angry", instructions: "The writer is angry.\nTrue when: Insults\nFalse when: Calm" },
      {
        type: "choice",
        name: "team",
        instructions: "Who should answer?",
        choices: [{ value: "sales", description: "Prices" }, { value: "other" }, {
          value: "support",
          description: "Faults",
        }],
      },
      {
        type: "score",
        name: "urgency",
        instructions: "How urgent is it?",
        levels: [{ label: "low" }, { label: "medium" }, { label: "high" }],
      },
    ],
  });
});

Deno.test("a refusal is no answer, never 0", async () => {
  await using server = startDecisionServer(() => ({
    answers: DECISIONS.with(0, { type: "refusal", name: "angry" } as never),
  }));
  const { stdout, stderr, code } = await mm(DECIDE, { files: server.files(`provider: decisions\n${THREE_TYPES}`) });
  assert.deepEqual([code, stdout], [2, ""]);
  assert.match(stderr, /"angry": the model refused/);
});

function completion(tokens: Record<string, number>) {
  const top_logprobs = Object.entries(tokens).map(([token, p]) => ({ token, logprob: Math.log(p) }));
  return {
    choices: [{ logprobs: { content: [{ top_logprobs }] } }],
    usage: { prompt_tokens: 10, completion_tokens: 1 },
  };
}

Deno.test("logprobs adds up a label's spellings, and drops a parameter that the server refuses", async () => {
  await using server = startDecisionServer((body) => {
    const refused = ["chat_template_kwargs", "max_tokens"].find((key) => key in body);
    if (refused) return Response.json({ error: { message: `Unknown parameter: '${refused}'.` } }, { status: 400 });
    const prompt = body.messages[0].content;
    if (prompt.includes("yes or no")) {
      return completion({ "yes": 0.4, " Yes": 0.22, "Ġyes": 0.1, "No": 0.08, "I": 0.2 });
    }
    return completion(prompt.includes("C. support: Faults") ? { C: 0.9, A: 0.1 } : { 2: 0.9, 0: 0.1 });
  });
  const { stdout } = await mm(DECIDE, {
    files: server.files(`provider: logprobs\nrequest: {seed: 1}\n${THREE_TYPES}`),
  });
  assert.deepEqual(JSON.parse(stdout), {
    model: "default",
    answers: ANSWERS,
    usage: { input_tokens: 30, output_tokens: 3 },
  });
  assert.equal(server.requests.length, 5);
  assert.deepEqual(server.requests[0].body.chat_template_kwargs, { enable_thinking: false });
  const { messages: _, ...last } = server.requests[4].body;
  assert.deepEqual(last, {
    model: "default",
    logprobs: true,
    top_logprobs: 20,
    reasoning_effort: "none",
    max_completion_tokens: 1,
    seed: 1,
  });
});

Deno.test("logprobs invents no distribution", async () => {
  const cases: [object, RegExp][] = [
    [{ choices: [{ message: { content: "yes" }, logprobs: null }] }, /no logprobs/],
    [completion({ "<think>": 0.97, "yes": 0.02 }), /only 2% on the labels and began with "<think>"/],
  ];
  for (const [reply, message] of cases) {
    await using server = startDecisionServer(() => reply);
    const { stdout, stderr, code } = await mm(DECIDE, { files: server.files(`provider: logprobs\n${THREE_TYPES}`) });
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, message);
  }
});
