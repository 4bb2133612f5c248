import assert from "node:assert/strict";
import { loadTokenizer } from "../../lib/model/load.ts";
import { outcomeInput } from "../../lib/model/outcome.ts";

const tokenizer = loadTokenizer();

Deno.test("a test runner's counts are read, however much is logged around them", () => {
  const lines = (text) => [..."abcdefghijklmnopqrst"].map((name) => `${text} ${name.repeat(3)}`);
  const output = [...lines("ERROR could not reach"), "217 passed", ...lines("wrote the coverage report")].join("\n");
  assert.ok(outcomeInput(tokenizer, "make test", output).ids.join().includes(tokenizer.encode("217 passed").join()));
});
