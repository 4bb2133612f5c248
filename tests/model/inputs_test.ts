import assert from "node:assert/strict";
import { loadTokenizer } from "../../lib/model/load.ts";
import { onTopicInput } from "../../lib/model/on_topic.ts";
import { outcomeInput } from "../../lib/model/outcome.ts";

const tokenizer = loadTokenizer();
const answerRead = (question, answer) => onTopicInput(tokenizer, question, answer).answer.ids.slice(1, -1);

Deno.test("an answer is read without its quotation of the question", () => {
  const question = `Why does the nightly export ${"of the older invoices ".repeat(30)}stop?`;
  assert.deepEqual(answerRead(question, question.toUpperCase()), []);
  assert.deepEqual(answerRead(question, `${question}\nThe disk fills up.`), tokenizer.encode("The disk fills up."));
});

Deno.test("an answer keeps the question's words where they are its own", () => {
  for (
    const [question, answer] of [
      ["The tallest mountain in Africa?", "The tallest mountain in Africa is Kilimanjaro."],
      ["Git rebase?", "Git rebase: replays commits on another base."],
    ]
  ) assert.deepEqual(answerRead(question, answer), tokenizer.encode(answer));
});

Deno.test("a test runner's counts are read, however much is logged around them", () => {
  const lines = (text) => [..."abcdefghijklmnopqrst"].map((name) => `${text} ${name.repeat(3)}`);
  const output = [...lines("ERROR could not reach"), "217 passed", ...lines("wrote the coverage report")].join("\n");
  assert.ok(outcomeInput(tokenizer, "make test", output).ids.join().includes(tokenizer.encode("217 passed").join()));
});
