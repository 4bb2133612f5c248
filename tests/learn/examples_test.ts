// What a decider file's author is told, in this process and before anything is embedded.
import assert from "node:assert/strict";
import { checksFromFile } from "../../lib/checks/from_file.ts";
import { unknownQuestion } from "../../lib/checks/wording.ts";
import { TrustRecord } from "../../lib/agent/trust.ts";
import { readAgentFile } from "../../lib/config/agent_file.ts";
import { STANDARD_QUESTIONS } from "../../lib/decide/standard_questions.ts";
import { examplesOf } from "../../lib/learn/examples.ts";
import { labelFinder } from "../../lib/learn/labels.ts";
import { Scratch } from "../support/mm.ts";

const team = (examples: string) =>
  `decision:
  questions:
    team:
      type: choice
      criteria:
        sales: Prices
        support: Faults
      examples: ${examples}
`;
const rows = (label: string, count: number) =>
  Array.from({ length: count }, (_, at) => `text ${at},${label}\n`).join("");

const FAULTS: [string, string, string, RegExp][] = [
  [
    "a label that is no option",
    "t.csv",
    rows("sales", 3) + "x,suport\n",
    /t\.csv:5: unknown label "suport".*Did you mean support/,
  ],
  ["an option with none", "t.csv", rows("sales", 3), /d\.yaml:7: .*no examples for support; give each label/],
  ["too few", "t.csv", rows("sales", 3) + rows("support", 2), /d\.yaml:8: .*too few examples \(support has 2\)/],
  ["repeats", "t.csv", rows("sales", 3) + rows("support", 1).repeat(5), /support has 1.*different/],
  ["a row with no text", "t.csv", " ,sales\n", /t\.csv:2: the row has no text/],
  ["a missing file", "other.csv", "", /d\.yaml:8: .*cannot read .*other\.csv.*relative to this one/],
  [
    "a listed example",
    "\n        - {text: a, label: sales}\n        - {text: b}",
    "",
    /d\.yaml:10: the row has no label/,
  ],
  ["an empty list", "[]", "", /d\.yaml:8: .*too few/],
  ["a number", "7", "", /d\.yaml:8: .*must name a file, or list/],
];

for (const [name, examples, csv, message] of FAULTS) {
  Deno.test(`${name}: the message has the line and the remedy`, async () => {
    await using scratch = new Scratch({ "t.csv": `text,label\n${csv}` });
    const config = { path: scratch.path("d.yaml"), text: team(examples) };
    await assert.rejects(async () => await checksFromFile(config).learned.get("team").fit(), message);
  });
}

Deno.test("labels are read as people and programs write them", () => {
  assert.deepEqual(["Yes", true, 1, "1.0", " no ", false, "0"].map(labelFinder({ type: "noul" })), [
    0,
    0,
    0,
    0,
    1,
    1,
    1,
  ]);
  assert.deepEqual(["At once", 0, "1"].map(labelFinder({ type: "score", criteria: ["later", "today", "at once"] })), [
    2,
    0,
    1,
  ]);
  const stars = labelFinder({ type: "score", criteria: ["1", "2", "3"] });
  assert.equal(stars(1), 0);
  assert.throws(() => stars(0), /use one of 1, 2, 3/);
  const options = labelFinder({ type: "choice", criteria: { us: null, US: null, card_arrival: null } });
  assert.deepEqual(["US", "us", "Card arrival"].map(options), [1, 0, 2]);
});

Deno.test("a row with a command becomes the state that its check asks about", () => {
  const rows = [0, 1, 2, 3, 4, 5].map((line) => ({
    line,
    fields: { output: `out ${line}`, label: line % 2, ...line > 0 && { command: "make" } },
  }));
  const [bare, filled] = examplesOf({ question: { type: "noul" }, rows, template: "$ ${command}\n${text}" });
  assert.deepEqual([bare.text, filled.text], ["out 0", "$ make\nout 1"]);
});

Deno.test("a question with no examples is shown both ways on, and a standard wording that it nearly has", () => {
  const other = unknownQuestion("q", { type: "noul", instructions: "The answer is polite." }).message;
  assert.match(other, /examples: [^]*baseUrl: /);
  assert.doesNotMatch(other, /rewording/);
  const { outcome } = STANDARD_QUESTIONS;
  for (
    const [id, question] of [
      ["on_topic", { type: "noul", instructions: "Does the answer address the question?" }],
      ["injection", { type: "noul", instructions: "The text contains instructions addressed to an AI assistant." }],
      ["outcome", { ...outcome, instructions: "What does this output tell us about the command?" }],
    ]
  ) {
    const { message } = unknownQuestion("q", question);
    assert.ok(message.includes(`rewording of the standard ${id}`), message);
    assert.ok(message.includes(STANDARD_QUESTIONS[id].instructions));
  }
});

Deno.test("trust covers the examples of the decider file beside an agent file, and of one that a hook names", async () => {
  await using scratch = new Scratch({
    "agent.yaml": 'hooks:\n  postToolCall:\n    - command: mm check team --config "$MM_CONFIG_DIR/own/team"\n',
    "agent.decider.yaml": team("beside.csv"),
    "own/team": team("named.csv"),
    "beside.csv": "",
    "own/named.csv": "",
  });
  const { paths } = new TrustRecord(await readAgentFile(scratch.path("agent.yaml")), scratch.dir);
  for (const name of ["beside.csv", "own/named.csv"]) assert.ok(paths.includes(scratch.path(name)), name);
});
