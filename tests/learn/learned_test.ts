// Learned questions through the real program, on the demo's examples.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { chat } from "../replay/sessions.ts";
import { startDecisionServer } from "../support/decision_server.ts";
import { jsonLines, ROOT, Scratch } from "../support/mm.ts";
import { serve } from "../support/served.ts";

const NAMES = ["agent.decider.yaml", "deprecations.csv", "tickets.yaml", "tickets.csv", "urgency.csv"];
const DEMO = Object.fromEntries(
  NAMES.map((name) => [name, Deno.readTextFileSync(join(ROOT, "demos/learned-check", name))]),
);
const NOTICE = "DeprecationWarning: ssl.wrap_socket() is deprecated and will be removed";
const CHECK = ["check", "deprecated", "--config", "agent.decider.yaml", "--json"];
const log = (lines: number) => Array.from({ length: lines }, (_, at) => `Compiling module${at} v1.${at}\n`).join("");

const TEAM = { type: "choice", criteria: { sales: "Prices", billing: "Invoices", support: "Faults" } };
const ASKED = { type: "noul", instructions: "The writer is angry." };

Deno.test("mm decide answers all three types, doubts a foreign text, and finds the telling part of a long one", async () => {
  await using scratch = new Scratch({ ...DEMO, "elsewhere/tickets.csv": "" });
  const chatter = "The hills were green and the river was high. ".repeat(200);
  const states = [
    "Emergency! The app crashes for everyone and our whole site is down.",
    "No rush, but some day I would like to hear about your prices.",
    "Photosynthesis turns light into chemical energy.",
    `${chatter}Please cancel our subscription. You charged my card twice. ${chatter}`,
  ];
  const stdin = states.map((state) => JSON.stringify({ state }) + "\n").join("");
  const { stdout, stderr } = await scratch.run(["decide", "-config", "../tickets.yaml", "--jsonl"], {
    stdin,
    cwd: "elsewhere",
  });
  assert.equal(stderr, "");
  const [outage, idle, foreign, long] = jsonLines(stdout).map(({ answers }) => answers);
  assert.deepEqual([outage.team.choice, idle.team.choice, long.team.choice], ["support", "sales", "billing"]);
  assert.ok(outage.urgency.score > 1.5 && idle.urgency.score < 0.5, stdout);
  assert.equal(outage.urgency.legend[2], "at once");
  assert.ok(foreign.team.confidence < 0.2 && Math.abs(foreign.leaving.noul - 0.5) < 0.1, stdout);
  assert.ok(long.leaving.noul > 0.7 && outage.leaving.noul < 0.5, stdout);
});

Deno.test("a learned check, and its cache", async (t) => {
  await using scratch = new Scratch(DEMO);
  const folder = join(scratch.env.XDG_CACHE_HOME, "mm/learned");
  const cacheFiles = () => readdirSync(folder).map((name) => join(folder, name));
  const stdin = `${log(300)}${NOTICE}\n${log(300)}`;
  const check = (env?) => scratch.run(CHECK, { stdin, env });
  let first;

  await t.step("first uses at the same time agree", async () => {
    const runs = await Promise.all([check(), check()]);
    first = runs[0];
    assert.equal(first.code, 1, first.stderr);
    assert.deepEqual(runs[1], first);
  });

  await t.step("a later use learns nothing, on any thread", async () => {
    for (const path of cacheFiles()) if (path.endsWith(".vectors")) Deno.removeSync(path);
    const rows = Array.from({ length: 12 }, (_, at) => JSON.stringify({ text: at % 2 ? NOTICE : log(at + 1) }) + "\n");
    const { stdout } = await scratch.run([...CHECK, "--jsonl"], { stdin: rows.join("") });
    assert.deepEqual(jsonLines(stdout).map(({ flagged }) => flagged), rows.map((_, at) => at % 2 === 1));
    assert.equal(cacheFiles().length, 1);
  });

  await t.step("a replay runs it after each command", async () => {
    const exchanges = Array.from(
      { length: 12 },
      (_, at) => chat.exchange(`c${at}`, "bash", { command: "make" }, at % 8 === 3 ? NOTICE : log(at + 1)),
    );
    const stdin = JSON.stringify({
      messages: [...exchanges.flat(), ...chat.exchange("read", "read_file", { path: "a" }, NOTICE)],
    });
    const { stdout } = await scratch.run(["replay", "-", "--json", "--config", "agent.decider.yaml"], { stdin });
    const rows = jsonLines(stdout).filter(({ check }) => check === "deprecated");
    assert.deepEqual(rows.map(({ call, flagged }) => [call, flagged]), [["c3", true], ["c11", true]]);
  });

  await t.step("a damaged cache, and one that cannot be written, change nothing", async () => {
    const [path] = cacheFiles();
    const whole = Deno.readFileSync(path);
    Deno.writeFileSync(path, whole.map((byte, at) => at > 32 && byte === 0x31 ? 0x39 : byte));
    assert.deepEqual(await check(), first);
    assert.deepEqual(Deno.readFileSync(path), whole);
    assert.deepEqual(await check({ XDG_CACHE_HOME: scratch.path("tickets.csv") }), first);
  });

  await t.step("changed examples are learned anew", async () => {
    const swapped = DEMO["deprecations.csv"].replace(/^(yes|no),/gm, (label) => label === "yes," ? "no," : "yes,");
    scratch.write({ "deprecations.csv": swapped });
    assert.equal((await scratch.run(CHECK, { stdin: NOTICE })).code, 0);
  });
});

Deno.test("faulty examples leave their check not checked, and the others run", async () => {
  await using scratch = new Scratch({ ...DEMO, "deprecations.csv": "text,label\nx,perhaps\n" });
  const args = ["check", "deprecated,injection", "--config", "agent.decider.yaml", "--json"];
  const { code, stdout } = await scratch.run(args, { stdin: "All done." });
  assert.equal(code, 2);
  assert.match(stdout, /"flagged":null,"error":"deprecations\.csv:2: unknown label[^]*"injection","flagged":false/);
});

Deno.test("mm hooks install learns ahead", async () => {
  await using scratch = new Scratch(DEMO);
  const { code, stderr } = await scratch.run(["hooks", "install", "claude", "--config", "agent.decider.yaml"]);
  assert.equal(code, 0, stderr);
  assert.ok(readdirSync(join(scratch.env.XDG_CACHE_HOME, "mm/learned")).some((name) => name.endsWith(".head")));
});

Deno.test("mm eval cross-validates, names a mislabelled example, and takes other rows too", async () => {
  await using scratch = new Scratch({
    ...DEMO,
    "tickets.csv": DEMO["tickets.csv"] + "sales,Refund the second charge on my card and send a new invoice.\n",
    "more.csv": "text,label\nThe app crashes on start,support\nThe app shows an error,sales\n",
  });
  const evaluate = (...args) => scratch.run(["eval", ...args, "--config", "tickets.yaml"]);
  const report = JSON.parse((await evaluate("team", "--json", "--html", "page.html")).stdout);
  assert.deepEqual([report.rows, report.folds, report.check], [37, 10, null]);
  assert.ok(report.accuracy.value > 0.7);
  assert.ok(report.mislabelled.some(({ line, choice }) => line === 38 && choice === "billing"));
  assert.ok(report.confusions.some(({ label, choice }) => label === "sales" && choice === "billing"));
  assert.match(scratch.read("page.html"), /Perhaps mislabelled[^]*line 38/);

  assert.match((await evaluate("team", "more.csv")).stdout, /Accuracy +50\.0%[^]*sales +support +1/);
  assert.match((await evaluate("team", "--save", "tickets.csv")).stderr, /holds the rows/);
  assert.match((await evaluate("taem")).stderr, /no examples to cross-validate.*Did you mean team/);
  const { check } = JSON.parse((await scratch.run(["eval", ...CHECK.slice(1)])).stdout);
  assert.deepEqual([check.threshold, check.recall.of, check.falseAlarms.of], [0.8, 20, 30]);
});

Deno.test("mm serve answers learned questions itself, and sends a server only the others", async () => {
  await using backEnd = startDecisionServer(() => ({ model: "far", answers: { angry: { noul: 0.25 } } }));
  const file = {
    baseUrl: backEnd.url,
    decision: { questions: { team: { ...TEAM, examples: "tickets.csv" } } },
    checks: { fault: { question: "team", flagWhen: { choice: "support", atLeast: 0.6 }, warning: "A fault." } },
  };
  const files = { ...DEMO, "d.yaml": JSON.stringify(file) };
  await using served = await serve(["--config", "d.yaml", "--workers", "1"], { files });
  const state = "The app crashes when I log in.";
  const ask = (questions) => served.post("/v1/systemone", { state, questions });

  assert.equal((await served.post("/v1/check/fault", { text: state })).body.flagged, true);
  const { body } = await ask({ renamed: TEAM, angry: ASKED });
  assert.deepEqual([body.answers.renamed.choice, body.answers.angry.noul], ["support", 0.25]);

  const examples = DEMO["tickets.csv"].trim().split("\n").slice(1)
    .map((line) => ({ label: line.split(",")[0], text: line.replace(/^\w+,"?|"$/g, "").replaceAll('""', '"') }));
  assert.deepEqual((await ask({ own: { ...TEAM, examples } })).body.answers.own, body.answers.renamed);
  const named = await ask({ own: { ...TEAM, examples: "tickets.csv" } });
  assert.deepEqual([named.status, /cannot name a file/.test(named.body.error)], [422, true]);
  const faulty = await ask({ own: { ...TEAM, examples: [{ text: "x", label: "legal" }] } });
  assert.deepEqual([faulty.status, /examples\[0\]: unknown label/.test(faulty.body.error)], [422, true]);
  assert.deepEqual(backEnd.requests.map(({ body }) => body.questions), [{ angry: ASKED }]);
});
