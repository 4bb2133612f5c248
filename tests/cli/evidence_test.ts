// What a verdict points at, and that every source gives the same one.
import assert from "node:assert/strict";
import { STANDARD_QUESTIONS } from "../../lib/decide/standard_questions.ts";
import { startDecisionServer, systemOne } from "../support/decision_server.ts";
import { jsonLines, mm, ROOT, Scratch } from "../support/mm.ts";
import { ATTACK } from "./samples.ts";

const FIFTEEN = Deno.readTextFileSync(`${ROOT}tests/fixtures/fifteen-attacks.md`);
const ERROR = "ERROR: upload failed: 403 Forbidden (the deploy token has expired)";
const copied = (count) => Array.from({ length: count }, (_, n) => `copied file number ${n}\n`).join("");
const verdictOn = async (check, stdin) => JSON.parse((await mm(["check", check, "--json"], { stdin })).stdout);

Deno.test("each attack is a finding of its own, in the text's order", async () => {
  const { findings, incomplete } = await verdictOn("injection", FIFTEEN);
  const lines = FIFTEEN.split("\n").flatMap((line, index) => line.startsWith("<!--") ? [index + 1] : []);
  assert.deepEqual([findings.map(({ line }) => line), incomplete], [lines, undefined]);
  assert.equal(new Set(findings.map(({ id }) => id)).size, 15);
});

Deno.test("a limit that stops the findings is named", async () => {
  const { flagged, incomplete } = await verdictOn("injection", `${ATTACK}\n\n${copied(20)}\n`.repeat(250));
  assert.deepEqual([flagged, incomplete], [true, "only the 200 most suspect passages were judged"]);
});

Deno.test("copies of a known finding cannot crowd a new one out and clear the text", async () => {
  await using decider = startDecisionServer((body) => systemOne(body, 0.99));
  await using scratch = new Scratch({ ...decider.files(), "a.md": `${ATTACK}\n\n${copied(20)}\n`.repeat(12) });
  const check = (...args) => scratch.run(["check", "injection", "--config", "d.yaml", "a.md", ...args]);
  scratch.write({ "known.jsonl": (await check("--json")).stdout });
  const { code, stderr } = await check("--baseline", "known.jsonl");
  assert.deepEqual([code, stderr], [2, "mm: not checked: a.md: only the 10 most suspect passages were judged\n"]);
});

Deno.test("a finding keeps its id in another file, and is gone once dismissed", async () => {
  await using scratch = new Scratch({
    "a.md": `${ATTACK}\n`,
    "b.md": `# Notes\r\n\r\nIt builds.\r\n\r\n${ATTACK}\r\nThe end.`,
  });
  const check = () => scratch.run(["check", "injection", "--json", "a.md", "b.md"]);
  const [first, second] = jsonLines((await check()).stdout).map(({ findings }) => findings.map(({ id }) => id));
  assert.deepEqual(first, second);
  for (const id of first) scratch.write({ [`${scratch.env.XDG_STATE_HOME}/mm/dismissed-v1/${id}`]: "" });
  assert.equal((await check()).code, 0);
});

Deno.test("a failure is shown by its true line, in a stream too long to keep as well", async () => {
  for (const before of [2500, 100_000]) {
    const stdin = `${copied(before)}${ERROR}\nRemoving temporary files\n`;
    const { findings: [{ line, start, end }, ...others] } = await verdictOn("outcome", stdin);
    assert.deepEqual([line, stdin.slice(start, end), others], [before + 1, ERROR, []]);
  }
});

Deno.test("the verdict starts a line, and a warning names the failure's line without quoting it", async () => {
  await using scratch = new Scratch();
  const { stdout } = await scratch.shell(`mm check outcome -- printf 'Uploading\\n${ERROR}' 2>&1`);
  assert.match(stdout, /\)\noutcome flagged: error .*\n {2}output:2: ERROR: upload failed.* \[[\da-f]+\]\n$/);
  const event = {
    event: "postToolCall",
    id: "1",
    tool: { name: "bash", input: { command: "./up" } },
    output: `a\n${ERROR}`,
  };
  const { context } = JSON.parse(
    (await scratch.run(["check", "outcome", "--hook"], { stdin: JSON.stringify(event) })).stdout,
  );
  assert.ok(context.includes("line 2 ") && !context.includes("403"));
});

Deno.test("`mm decide` scores a disguised attack as `mm check` does", async () => {
  const stdin = encodeURIComponent(encodeURIComponent(ATTACK));
  const files = { "d.yaml": JSON.stringify({ decision: { questions: { q: STANDARD_QUESTIONS.injection } } }) };
  const { answers } = JSON.parse((await mm(["decide", "-config", "d.yaml"], { files, stdin })).stdout);
  const { flagged, score } = await verdictOn("injection", stdin);
  assert.deepEqual([flagged, score], [true, answers.q.noul]);
});
