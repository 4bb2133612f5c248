// The logprobs back end against a real llama-server. A small model's numbers vary, so only their order is asserted.
import assert from "node:assert/strict";
import { jsonLines, mm } from "../support/mm.ts";
import { startLlamaServer } from "./llama_server.ts";

const QUESTIONS = `decision:
  questions:
    happy: {type: noul, instructions: The writer is happy.}
    topic: {type: choice, instructions: What is the text about?, criteria: {food: null, cars: null}}
    stars: {type: score, instructions: How much does the writer like it?, criteria: [hates it, neutral, loves it]}
`;

Deno.test("logprobs reads all three types from llama-server", async (t) => {
  await using llama = await startLlamaServer({ contextTokens: 256 });
  const head = `provider: logprobs\nbaseUrl: ${llama.url}\nmodel: ${llama.model}\ntimeout: 10m\n`;
  const run = (args: string[], stdin: string, questions: string) =>
    mm(["decide", "-config", "d.yaml", ...args], { files: { "d.yaml": head + questions }, stdin, timeoutMs: 600_000 });

  await t.step("opposite texts get opposite answers", async () => {
    const states = ["This pizza is delicious. I love it!", "My car broke down again. I hate it."];
    const { stdout, code } = await run(
      ["--jsonl"],
      states.map((state) => JSON.stringify({ state })).join("\n"),
      QUESTIONS,
    );
    console.log(stdout);
    assert.equal(code, 0);
    const [pizza, car] = jsonLines(stdout).map(({ answers }) => answers);
    assert.ok(pizza.happy.noul > car.happy.noul);
    assert.ok(pizza.topic.probabilities.food > car.topic.probabilities.food);
    assert.ok(pizza.stars.score > car.stars.score);
  });

  await t.step("a state beyond the context is cut to fit", async () => {
    const { stderr, code } = await run([], "I love it! ".repeat(150), QUESTIONS.replace(/ +topic.*/s, ""));
    assert.equal(code, 0, stderr);
    assert.match(stderr, /too long for the server; cut to/);
  });
});
