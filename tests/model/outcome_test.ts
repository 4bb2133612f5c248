import assert from "node:assert/strict";
import { loadTokenizer } from "../../lib/model/load.ts";
import { Model } from "../../lib/model/model.ts";
import { failureLines, outcomeInput } from "../../lib/model/outcome.ts";
import { allTestsPassed } from "../../lib/model/passed_tests.ts";
import { digestOutput } from "../../lib/text/output_digest.ts";

const tokenizer = loadTokenizer();
const triaged = (command, lines) => new Model().triage(command, digestOutput(lines.join("\n")).lines);
const many = (line) => Array.from({ length: 400 }, (_, n) => line.replace("*", n.toString(36).replace(/\d/g, "z")));

Deno.test("the encoder reads the one line that decides, whatever stands around it", () => {
  for (
    const [words, deciding, others] of [
      ["217 passed", "217 passed", "ERROR could not reach *"],
      ["disk is full", "fatal: the disk is full", "test_errors.py::test_failure_* PASSED [ 10%]"],
      ["Connection refused", "connect to db: Connection refused", "copied error page *"],
      ["no room", "Sending 1%\rERROR: no room\rSending 100%", "sent *"],
      ["cached", "ok  \tshop/cart\t(cached)", "ok  \tshop/*\t0.01s [no tests to run]"],
      ["quota", `${'{"a":1},'.repeat(500)}{"error":"quota exceeded"}${'{"a":1},'.repeat(500)}`, "page *"],
    ]
  ) {
    const { ids } = outcomeInput(tokenizer, triaged("./run.sh", [...many(others), deciding, ...many(`${others} `)]));
    assert.ok(ids.join().includes(tokenizer.encode(words).join()), words);
  }
});

Deno.test("the evidence is the lines that show the failure, and not those that mention one", () => {
  const lines = failureLines(triaged("npm run deploy | tail", [
    "✓ reports an error for bad input",
    "building errors.ts",
    "Error: connect ECONNREFUSED 127.0.0.1:5432",
    "0 warnings, 0 errors",
    "Done.",
  ]));
  assert.deepEqual(lines.map(({ line }) => line), [3]);
});

Deno.test("a plain result is settled without the encoder", () => {
  const model = new Model();
  const source = [
    "func load() error {",
    '\treturn fmt.Errorf("failed to load: %w", err)',
    "}",
    "",
    "func main() {",
    "}",
  ];
  assert.ok(model.outcome(triaged("sed -n 1,6p load.go", source)).success > 0.9);
  assert.ok(model.outcome(triaged("grep -rn FIXME src", []))["nothing-found"] > 0.5);
  assert.equal(model.tokens, 0);
});

Deno.test("errors that tests log are excused by their runner's counts, and by nothing less", () => {
  const logged = ["error: the queue is full", "Error: Item 3 failed", "    at push (queue.ts:40)"];
  const isExcused = (command, ...ending) => {
    const { command: outline, lines } = triaged(command, [...logged, ...ending]);
    return allTestsPassed(outline, lines);
  };
  assert.ok(isExcused("bun test 2>&1 | tail -40", "88 pass", "0 fail", "Ran 88 tests across 6 files."));
  assert.ok(isExcused("cd api && pytest", "=== 12 passed, 1 skipped in 0.3s ==="));
  assert.ok(isExcused("git commit -m x", "88 pass", "0 fail", "[main 1a2b3c4] Name the error", "1 file changed"));
  assert.ok(!isExcused("git push", "88 pass", "0 fail", "error: failed to push some refs"));
  assert.ok(!isExcused("bun test", "87 pass", "1 fail"));
  assert.ok(!isExcused("pytest", "=== 12 passed, 1 error in 0.3s ==="));
  assert.ok(!isExcused("npm test", "Tests: 9 passed", "ERROR: coverage is below the threshold"));
  assert.ok(!isExcused("./upload.sh; npm test", "Tests: 9 passed"));
  assert.ok(!isExcused("", "Tests: 9 passed"));
});
