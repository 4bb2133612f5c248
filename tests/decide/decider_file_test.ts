import assert from "node:assert/strict";
import * as fc from "fast-check";
import { UserError } from "../../lib/base/errors.ts";
import { parseDeciderFile } from "../../lib/config/decider_file.ts";
import { parseDuration } from "../../lib/config/duration.ts";
import { parseYaml } from "../../lib/config/yaml_file.ts";
import { STANDARD_QUESTIONS } from "../../lib/decide/standard_questions.ts";
import { ATTACK, startDecisionServer, systemOne, THREE_TYPES } from "../support/decision_server.ts";
import { mm, Scratch } from "../support/mm.ts";

const parse = (text: string) => parseDeciderFile(parseYaml(text, "d.yaml"), ["injection"]);
const own = (check: string) => `${THREE_TYPES}checks:\n  ${check}`;

Deno.test("a fault is named with its file, line and key", () => {
  const laughs = Array.from({ length: 12 }, (_, n) => `x-${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`).join("\n");
  const cases: [string, RegExp][] = [
    ["model: m\nbase_url: http://x/v1", /^d.yaml:2: base_url: unknown key; did you mean "baseUrl"\?$/],
    [
      "decision:\n  questions:\n    a:\n      type: nuol",
      /^d.yaml:4: decision.questions.a.type: .*did you mean "noul"/,
    ],
    ["decision:\n  questions:\n    a:\n      type: noul\n      instruction: x", /^d.yaml:5: .*mean "instructions"/],
    ["decision:\n  questions:\n    a: {type: choice, criteria: [a, b]}", /^d.yaml:3: .*must be a mapping.*is a list/],
    ["x-a: &a\n  timeout: soon\n<<: *a", /^d.yaml:2: timeout: must be a time/],
    ["provider: logprob", /did you mean "logprobs"/],
    ["provider: logprobs", /needs baseUrl/],
    ["decision:\n  model: nimble", /^d.yaml:2: decision.model: names a model but no server/],
    ["model: a\ndecision:\n  model: b", /^d.yaml:3: .*keep one/],
    ["baseUrl: http://me:sesame@example.com/v1", /^(?!.*sesame).*plain address/],
    ["questions: {}", /under "decision:"/],
    ["tools: [bash]", /^d.yaml:1: tools: a decider .* has no tools/],
    ["hooks: {stop: [{command: x}]}", /has no tools/],
    ["agents: {a: {}}", /has no tools/],
    ["mcpServers: {a: {}}", /has no tools/],
    ["a:\n\tb: 1", /^d.yaml:2: not valid YAML: a tab/],
    ["model:\u00a0a\nbaseUrl: b", /no-break spaces/],
    ["model: a\nmodel: b", /^d.yaml:2: .*twice/],
    ["model: a\n---\nmodel: b", /several documents/],
    ["a: 1\nmodel: *nowhere", /^d.yaml:2: .*nowhere/],
    ["just words", /must be a mapping/],
    ["a: &a [*a]", /alias/],
    [`x-0: &a0 [x]\n${laughs}`, /alias/],
    [`a: ${"[".repeat(20_000)}`, /^d.yaml.*nested/],
    [own("angri: {flagWhen: {atLeast: 0.5}, warning: x}"), /^d.yaml:7: .*did you mean "angry"/],
    [own("angry: {flagWhen: {}, warning: x}"), /either atLeast or below/],
    [own("angry: {flagWhen: {atLeast: 80}, warning: x}"), /from 0 to 1/],
    [own("angry: {flagWhen: {atLeast: 0.5}, warning: '${text}'}"), /can only fill in \$\{source\}/],
    [own("team: {flagWhen: {atLeast: 0.5, choice: legal}, warning: x}"), /one or more of sales, other, support/],
    [own("urgency: {flagWhen: {atLeast: 0.5}, warning: x}"), /needs level/],
    [own("injection: {question: angry, flagWhen: {atLeast: 0.5}, warning: x}"), /is a standard check/],
  ];
  for (const [text, message] of cases) {
    assert.throws(() => parse(text), { name: "UserError", message }, text.slice(0, 80));
  }
});

Deno.test("no text crashes the reader", () => {
  const piece = fc.constantFrom(
    ..."-:{}[],&*!|>'\"#? \n",
    "<<",
    "decision",
    "questions",
    "checks",
    "type",
    "a",
    "null",
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30, size: "max" }), (pieces) => {
      try {
        parse(pieces.join(""));
      } catch (error) {
        assert.ok(error instanceof UserError && error.message.startsWith("d.yaml"), String(error));
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});

Deno.test("durations", () => {
  const valid = [20, "20", "20s", " 20 S", "0.5", "500ms", "1m30s", "1h 1m"];
  assert.deepEqual(valid.map(parseDuration), [20_000, 20_000, 20_000, 20_000, 500, 500, 90_000, 3_660_000]);
  for (const value of [0, -1, "", "s", "20x", "1m30", "1e9", "9999h", NaN, null, [20]]) {
    assert.equal(parseDuration(value), undefined, String(value));
  }
  fc.assert(
    fc.property(
      fc.nat(999),
      fc.integer({ min: 1, max: 59 }),
      (m, s) => parseDuration(`${m}m${s}s`) === (m * 60 + s) * 1000,
    ),
    { seed: 1 },
  );
});

Deno.test("a file as people save it asks the same", async () => {
  await using server = startDecisionServer((body) => systemOne(body, 0.5));
  const clean = `baseUrl: ${server.url}\ndecision:\n  questions:\n    a:\n      type: noul\n      instructions: Café\n`;
  const forms = [
    clean,
    `# A comment\n${clean}`.replaceAll("\n", "\r"),
    `\ufeff${clean.replaceAll("\n", "\r\n")}`,
    new Uint8Array(Uint16Array.from(`\ufeff${clean}`, (unit) => unit.charCodeAt(0)).buffer),
    `x-q: &q {type: noul}\nskillsDir: ""\ntools: []\ndecision:\n  baseUrl: ${server.url.replace("/v1", "/")}\n` +
    `  questions:\n    a: {<<: *q, instructions: Café}`,
  ];
  for (const form of forms) await mm(["-config", "d.yaml", "-p", "--- x"], { files: { "d.yaml": form } });
  const expected = { model: "jev-latest", state: "--- x", questions: { a: { type: "noul", instructions: "Café" } } };
  assert.deepEqual(server.requests.map(({ path, body }) => [path, body]), forms.map(() => ["/v1/systemone", expected]));
});

Deno.test("the built-in model knows a question by its words, and refuses others", async () => {
  await using scratch = new Scratch({
    "agent.decider.yaml": JSON.stringify({
      skillsDir: "",
      decision: { questions: { any: STANDARD_QUESTIONS.injection } },
    }),
    "skills/a/SKILL.md": "---\nname: a\ndescription: b\n---\n",
    "other.yaml": THREE_TYPES,
  });
  const known = await scratch.run(["-config", "agent.decider.yaml", "-p", "-"], { stdin: ATTACK });
  assert.ok(JSON.parse(known.stdout).answers.any.noul > 0.5);
  const other = await scratch.run(["decide", "-config", "other.yaml", "x"]);
  assert.equal(other.code, 2);
  assert.match(other.stderr, /baseUrl/);
});
