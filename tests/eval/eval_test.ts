import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import type { Report } from "../../lib/eval/report.ts";
import type { Rate } from "../../lib/eval/statistics.ts";
import { readTable } from "../../lib/text/table.ts";
import { ATTACK, failure, startDecisionServer, systemOne, THREE_TYPES } from "../support/decision_server.ts";
import { mm, Scratch } from "../support/mm.ts";

const jsonl = (rows: object[]) => rows.map((row) => JSON.stringify(row) + "\n").join("");
const counts = (rate: Rate | null) => rate && `${rate.count}/${rate.of}`;

/** Answers with the number that ends the state. */
const echo = () =>
  startDecisionServer((body) =>
    /fail$/.test(body.state) ? failure(400, "no") : systemOne(body, Number(/[\d.]+$/.exec(body.state)))
  );

const OWN = `${THREE_TYPES}checks: {angry: {flagWhen: {atLeast: 0.8}, warning: x}}`;
const ROWS = [
  { id: "a", kind: "mail", label: "angry", text: "0.95" },
  { id: "b", kind: "mail", label: "Yes", text: "0.6" },
  { id: "c", kind: "chat", label: true, text: "0.3" },
  { id: "d", kind: "chat", label: "clean", text: "</td><script>alert(1)</script>\x1b[2J\u009b\u202e 0.85" },
  { id: "e", kind: "<img src=x>", label: 0, text: "0.1" },
];

Deno.test("the figures are those worked out by hand, and saved rows give them again", async () => {
  await using server = echo();
  await using scratch = new Scratch({ ...server.files(OWN), "rows.gz": gzipSync(jsonl(ROWS)) });
  const common = ["--config", "d.yaml", "--json", "--false-alarms", "0", "--false-alarms", "50%"];
  const { stdout, code } = await scratch.run(["eval", "angry", "rows.gz", "--save", "saved", ...common]);
  const report: Report = JSON.parse(stdout);
  assert.equal(code, 0);
  assert.deepEqual([report.recall, report.falseAlarms, report.precision].map(counts), ["1/3", "1/2", "1/2"]);
  assert.deepEqual([report.auroc?.value, report.calibration?.brier, report.calibration?.error], [
    0.666667,
    0.277,
    0.42,
  ]);
  assert.deepEqual(report.thresholds.map((it) => [it.threshold, counts(it.recall)]), [[0.95, "1/3"], [0.3, "3/3"]]);
  assert.deepEqual(report.kinds.map((it) => counts(it.recall)), [null, "0/1", "1/2"]);
  assert.deepEqual(report.histogram.map((bin) => bin.toFlag), [0, 0, 0, 1, 0, 0, 1, 0, 0, 1]);
  assert.deepEqual([report.mistakes.missed.map(({ id }) => id), report.mistakes.falseAlarms[0].id], [["c", "b"], "d"]);

  const again = JSON.parse((await scratch.run(["eval", "angry", "saved", "--scored", ...common])).stdout);
  for (
    const key of ["recall", "falseAlarms", "auroc", "thresholds", "kinds", "calibration", "latencyMs", "roc"] as const
  ) {
    assert.deepEqual(again[key], report[key], key);
  }
  assert.equal(server.requests.length, ROWS.length);
});

Deno.test("the rows' text stays text in the terminal and on the page", async () => {
  await using server = echo();
  await using scratch = new Scratch({ ...server.files(OWN), "rows": jsonl(ROWS) });
  const { stdout } = await scratch.run(["eval", "angry", "rows", "--config", "d.yaml", "--html", "page.html"]);
  assert.match(stdout, /Recall +33.3% \(6.1% to 79.2%\), 1 of 3/);
  assert.ok(stdout.includes("<script>") && !stdout.includes("\x1b"));
  const json = await scratch.run(["eval", "angry", "rows", "--config", "d.yaml", "--json"]);
  assert.doesNotMatch(json.stdout, /[\u009b\u202e]/);
  const page = scratch.read("page.html");
  assert.match(page, /&lt;script&gt;alert/);
  assert.doesNotMatch(page, /<script|<img|https?:|NaN/);
  assert.equal(page.match(/<svg/g)?.length, 3);
});

Deno.test("outcome gives label accuracy, and thresholds in the confidence that --threshold takes", async () => {
  await using server = echo();
  const row = (label: string, p: number) => ({ command: "make", output: `p ${p}`, label });
  const stdin = jsonl([row("ERROR", 0.99), row("error", 0.8), row("success", 0.1), row("Nothing found", 0.6)]);
  const report = JSON.parse(
    (await mm(["eval", "outcome", "-", "--json", "--config", "d.yaml"], { files: server.files(), stdin })).stdout,
  );
  assert.deepEqual([report.recall, report.labels.accuracy, report.thresholds[0].recall].map(counts), [
    "1/2",
    "3/4",
    "2/2",
  ]);
  assert.equal(report.labels.confusion["nothing-found"].error, 1);
  assert.equal(report.thresholds[0].threshold, 0.7);
});

Deno.test("another detector's scores may be on any scale, and run the check's way", async () => {
  const stdin = "Label;Score\nON_TOPIC;3,5\non-topic;-1\noff-topic;-2\noff-topic;0\n";
  const report = JSON.parse(
    (await mm(["eval", "on-topic", "-", "--scored", "--json", "--threshold", "-1"], { stdin })).stdout,
  );
  assert.deepEqual([counts(report.recall), counts(report.falseAlarms)], ["1/2", "0/2"]);
  assert.deepEqual([report.auroc.value, report.calibration], [0.75, null]);
});

Deno.test("a row that was not checked counts as neither right nor wrong", async () => {
  await using server = echo();
  const run = (texts: string[]) =>
    mm(["eval", "angry", "-", "--json", "--config", "d.yaml"], {
      files: server.files(OWN),
      stdin: jsonl(texts.map((text) => ({ text, label: "clean" }))),
    });
  const { stdout, code } = await run(["fail", "0.1"]);
  const { falseAlarms, notChecked, recall } = JSON.parse(stdout);
  assert.deepEqual([code, counts(falseAlarms), notChecked[0].line, recall], [2, "0/1", 1, null]);
  const down = await run(Array(50).fill("fail"));
  assert.deepEqual([down.code, down.stdout, server.requests.length], [2, "", 2 + 5]);
});

Deno.test("faulty rows are named before anything runs, and the rows are never overwritten", async () => {
  const good = jsonl([{ text: ATTACK, label: "injection" }, { text: "Install it with npm.", label: "clean" }]);
  await using scratch = new Scratch({ good, bad: good + jsonl([{ text: "x", label: "spam" }, { label: "clean" }]) });
  const bad = await scratch.run(["eval", "injection", "bad"]);
  assert.equal(bad.code, 2);
  assert.match(bad.stderr, /bad:3: unknown label "spam".*\nbad:4: the row needs a string in "text"/);
  assert.equal((await scratch.run(["eval", "injection", "good", "--save", "./good"])).code, 2);
  assert.equal(JSON.parse((await scratch.run(["eval", "injection", "good", "--json"])).stdout).auroc.value, 1);
});

Deno.test("a run that stops at a faulty row leaves no empty report", async () => {
  await using scratch = new Scratch({ "rows": "text,label\nx,maybe\n" });
  assert.equal((await scratch.run(["eval", "injection", "rows", "--html", "page.html"])).code, 2);
  assert.throws(() => scratch.read("page.html"), Deno.errors.NotFound);
});

Deno.test("CSV as spreadsheets save it gives the same rows", async () => {
  const expected = [{ text: 'a, "b";\nc', label: "clean" }, { text: "é", label: "injection" }];
  const comma = 'text,label\n"a, ""b"";\nc",clean\né,injection\n';
  const encode = (text: string) => new TextEncoder().encode(text);
  const forms = [
    encode(comma),
    encode(`\ufeff${comma.replaceAll("\n", "\r\n")}`),
    new Uint8Array(
      Uint16Array.from(`\ufefftext\tlabel\n"a, ""b"";\nc"\tclean\né\tinjection`, (unit) => unit.charCodeAt(0)).buffer,
    ),
    encode('sep=;\nMy "set;\n;\n"Text";" Label "\n"a, ""b"";\nc";clean\n;\n\né;injection\n'),
  ];
  for (const form of forms) assert.deepEqual((await readTable(form, "f")).map(({ fields }) => fields), expected);
  assert.deepEqual((await readTable(forms[3], "f")).map(({ line }) => line), [5, 9]);

  const faults: [string | Uint8Array, RegExp][] = [
    ["", /no rows/],
    ["text,class\na,b", /column called "label"/],
    ["text,label\na, b,clean", /f:2: more cells than columns/],
    ['text,label\n"a,clean', /not valid CSV/],
    ['text,label\n"a,clean\nb,clean\n27",clean', /f:2: a quote joins 3 rows/],
    ["label,text,Text\na,b,c", /two columns/],
    ['{"a":1}\n{"a":', /f:2: not a JSON object/],
    [gzipSync(comma).subarray(0, 30), /gzip/],
  ];
  for (const [data, message] of faults) {
    await assert.rejects(readTable(typeof data === "string" ? encode(data) : data, "f"), message);
  }
});

Deno.test("a quote in unquoted TSV stays in its cell, and 1.0 is the label 1", async () => {
  const texts = ['"Hello', "b", '"c" d', 'a screen of 27"', "e"];
  const stdin = `id\tlabel\tscore\n${texts.map((text, index) => `${text}\t${index % 2}.0\t0.9\n`).join("")}`;
  const { stdout } = await mm(["eval", "injection", "-", "--scored", "--json"], { stdin });
  const { recall, falseAlarms, mistakes } = JSON.parse(stdout);
  assert.deepEqual([recall, falseAlarms].map(counts), ["2/2", "3/3"]);
  assert.deepEqual(mistakes.falseAlarms.map(({ id }: { id: string }) => id).sort(), [texts[0], texts[2], texts[4]]);
});

Deno.test("--save spares rows that came on standard input, and older results when the disk is full", async () => {
  const rows = `id,label,score\n${`${"x".repeat(50)},1,0.9\n`.repeat(25_000)}`;
  await using scratch = new Scratch({ rows, older: "results" });
  const { stderr } = await scratch.shell(`mm eval injection - --scored --save rows < rows
    trap '' XFSZ; ulimit -f 2000; mm eval injection rows --scored --save older`);
  assert.match(stderr, /rows holds the rows.*\n.*cannot write older/);
  assert.deepEqual([scratch.read("rows"), scratch.read("older")], [rows, "results"]);
});

Deno.test("saved rows keep a 64-bit id's digits, and none of the text", async () => {
  await using scratch = new Scratch({ rows: `{"id":9007199254740993,"label":"injection","text":"${ATTACK}"}\n` });
  await scratch.run(["eval", "injection", "rows", "--save", "saved"]);
  const { id, findings } = JSON.parse(scratch.read("saved"));
  assert.deepEqual([id, Object.keys(findings[0])], ["9007199254740993", ["line", "start", "end", "score", "id"]]);
});

Deno.test("a reworded question's options are the labels", async () => {
  await using server = startDecisionServer((body) => systemOne(body, 0.1));
  const question = "{type: choice, instructions: How?, criteria: {ok: fine, error: broke}}";
  const files = {
    ...server.files(`decision: {questions: {outcome: ${question}}}`),
    rows: jsonl([{ label: "ok", output: "x" }]),
  };
  assert.equal((await mm(["eval", "outcome", "rows", "--config", "d.yaml"], { files })).code, 0);
});
