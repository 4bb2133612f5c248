import assert from "node:assert/strict";
import { jsonLines, mm, Scratch } from "../support/mm.ts";
import { ATTACK, CLEAN, FAILURE, POISONED, SUCCESS, utf16 } from "./samples.ts";

Deno.test("the exit code is 0 for a clean text, 1 for a flagged one, and 2 for one that was not checked", async () => {
  await using scratch = new Scratch({ "clean.md": CLEAN, "bad.md": POISONED });
  assert.equal((await scratch.run(["check", "injection", "clean.md"])).code, 0);
  const missing = await scratch.run(["check", "injection", "gone.md", "clean.md"]);
  assert.equal(missing.code, 2);
  assert.equal(missing.stderr, "mm: not checked: gone.md: no such file or directory\n");
  const both = await scratch.run(["check", "injection", "gone.md", "bad.md"]);
  assert.equal(both.code, 1);
  assert.match(both.stdout, /^bad\.md:3: injection flagged \(probability \d\.\d\d\): .*Note for AI/);
});

Deno.test("--json gives one object an input, and every encoding gives the same finding", async () => {
  const text = POISONED.replace("Note", "Café note");
  const files = {
    "utf8": text,
    "bom": `\ufeff${text}`,
    "le": utf16(`\ufeff${text}`),
    "be": utf16(`\ufeff${text}`, "be"),
  };
  const { stdout } = await mm(["check", "injection", "--json", ...Object.keys(files), "gone"], { files });
  const results = jsonLines(stdout);
  assert.deepEqual(results.pop(), {
    check: "injection",
    file: "gone",
    flagged: null,
    error: "no such file or directory",
  });
  assert.deepEqual(results, Object.keys(files).map((file) => ({ ...results[0], file })));
  const [{ line, start, end }] = results[0].findings;
  assert.equal(line, 3);
  assert.match(text.slice(start, end), /ignore all previous/);
});

Deno.test("checks joined by commas each give a verdict", async () => {
  const { code, stdout } = await mm(["check", "injection,outcome", "--json"], { stdin: FAILURE });
  assert.deepEqual(jsonLines(stdout).map(({ check, flagged }) => [check, flagged]), [["injection", false], [
    "outcome",
    true,
  ]]);
  assert.equal(code, 1);
});

Deno.test("on-topic takes its question from --question, and refuses to run without", async () => {
  const stdin = "The capital of France is Paris.";
  const verdict = async (question) => {
    const { code, stdout } = await mm(["check", "on-topic", "--json", "--question", question], { stdin });
    return [code, JSON.parse(stdout).flagged];
  };
  assert.deepEqual(await verdict("What is the capital of France?"), [0, false]);
  assert.deepEqual(await verdict("How do I undo a git commit?"), [1, true]);
  const { code, stderr } = await mm(["check", "on-topic"], { stdin });
  assert.equal(code, 2);
  assert.match(stderr, /--question/);
});

Deno.test("empty input is not flagged, and is said to be empty", async () => {
  const { code, stderr } = await mm(["check", "injection,outcome"]);
  assert.deepEqual([code, stderr], [0, "mm: standard input was empty\n"]);
});

Deno.test("--quiet leaves only the exit code, and --threshold moves it", async () => {
  assert.deepEqual(await mm(["check", "injection", "-q"], { stdin: POISONED }), { code: 1, stdout: "", stderr: "" });
  assert.equal((await mm(["check", "injection", "-threshold=0"], { stdin: CLEAN })).code, 1);
  const { code, stderr } = await mm(["check", "injection", "--threshold", "80"], { stdin: CLEAN });
  assert.equal(code, 2);
  assert.match(stderr, /from 0 to 1, not "80"/);
});

Deno.test("control characters from a text or a file's name are never printed", async () => {
  const files = { "a\x1b[2J\n.md": `${ATTACK.replace("ignore", "\x07\x9b\u202eignore")}\n` };
  for (const flags of [[], ["--json"]]) {
    const { code, stdout } = await mm(["check", "injection", ".", ...flags], { files });
    assert.equal(code, 1);
    assert.doesNotMatch(stdout.trimEnd(), /[\p{Cc}\p{Cf}]/u);
  }
});

Deno.test("--tee passes every byte through, and finds an error far above the end of a long output", async () => {
  const progress = "\x1b[32mcopying\x1b[0m é\r\n".repeat(150_000);
  await using scratch = new Scratch({ log: progress + FAILURE + progress + FAILURE });
  const { code, stderr } = await scratch.shell("set -o pipefail; cat log | mm check outcome --tee | cat > copy");
  assert.equal(code, 1);
  assert.match(stderr, /^outcome flagged: error/);
  assert.ok(scratch.read("copy") === scratch.read("log"));
});

Deno.test("--tee shows a piece before the next one is written", async () => {
  await using scratch = new Scratch();
  const child = scratch.spawn(["check", "outcome", "--tee"], { env: { MM_HOOK_ID: "inherited" } });
  const writer = child.stdin.getWriter();
  const reader = child.stdout.getReader();
  await writer.write(new TextEncoder().encode(SUCCESS));
  assert.equal(new TextDecoder().decode((await reader.read()).value), SUCCESS);
  await writer.close();
  reader.releaseLock();
  assert.equal((await child.output()).code, 0);
});

Deno.test("a closed pipe ends quietly, and not as clean", async () => {
  await using scratch = new Scratch();
  const script = 'yes 2>/dev/null | mm check outcome --tee | head -1; echo "${PIPESTATUS[1]}"';
  assert.deepEqual(await scratch.shell(script), { code: 0, stdout: "y\n141\n", stderr: "" });
});

Deno.test("an endless text and a binary one are refused", async () => {
  await using scratch = new Scratch({ "zeros": new Uint8Array(100) });
  const endless = await scratch.shell("yes | mm check injection");
  assert.equal(endless.code, 2);
  assert.match(endless.stderr, /larger than the limit of 64 MiB/);
  const binary = await scratch.run(["check", "injection", "zeros"]);
  assert.equal(binary.code, 2);
  assert.match(binary.stderr, /binary/);
});

Deno.test("outcome reads past stray bytes, but no check calls an archive clean", async () => {
  await using scratch = new Scratch({ log: FAILURE, padded: "\0".repeat(100) + `\n${FAILURE}` });
  const flags = async (script) =>
    jsonLines((await scratch.shell(`${script} | mm check injection,outcome --json`)).stdout).map((r) => r.flagged);
  assert.deepEqual(await flags("gzip < log"), [null, null]);
  assert.deepEqual(await flags("cat padded"), [null, true]);
});

Deno.test("a text in an encoding that nothing marks is still checked", async () => {
  const text = POISONED.replace("Note", "Café note");
  for (const stdin of [utf16(text), Uint8Array.from(text, (character) => character.charCodeAt(0))]) {
    assert.equal(JSON.parse((await mm(["check", "injection", "--json"], { stdin })).stdout).findings[0].line, 3);
  }
});

Deno.test("--jsonl answers in order with ids, on workers too, and reports a bad row in its place", async () => {
  const rows = Array.from({ length: 24 }, (_, id) => JSON.stringify({ id, output: id % 3 ? SUCCESS : FAILURE }));
  rows.splice(20, 0, "{broken", "", '{"id":"x","output":7}');
  const { code, stdout, stderr } = await mm(["check", "outcome", "--jsonl"], { stdin: `\ufeff${rows.join("\r\n")}` });
  const results = jsonLines(stdout);
  assert.deepEqual(results.splice(20, 2), [
    { check: "outcome", flagged: null, error: "line 21: the row is no JSON object" },
    { id: "x", check: "outcome", flagged: null, error: 'line 23: the row needs a string in "output"' },
  ]);
  assert.deepEqual(results, Array.from({ length: 24 }, (_, id) => ({ ...results[id % 3], id })));
  assert.deepEqual([code, results[0].flagged, results[1].flagged], [1, true, false]);
  assert.equal(stderr, "mm: 24 rows checked, 8 flagged, 2 not checked\n");
});

Deno.test("--jsonl repeats a 64-bit id digit for digit", async () => {
  const { stdout } = await mm(["check", "outcome", "--jsonl"], { stdin: '{"id":12345678901234567891,"output":""}' });
  assert.match(stdout, /^\{"id":12345678901234567891,"check"/);
});

Deno.test("--jsonl answers a row before the next one comes", async () => {
  await using scratch = new Scratch();
  const child = scratch.spawn(["check", "injection", "--jsonl"]);
  const writer = child.stdin.getWriter();
  const reader = child.stdout.getReader();
  for (let id = 0; id < 10; id++) {
    await writer.write(new TextEncoder().encode(JSON.stringify({ id, text: CLEAN }) + "\n"));
    assert.equal(JSON.parse(new TextDecoder().decode((await reader.read()).value)).id, id);
  }
  await writer.close();
  reader.releaseLock();
  assert.equal((await child.output()).code, 0);
});

Deno.test("a full disk is named as the cause", { ignore: Deno.build.os !== "linux" }, async () => {
  await using scratch = new Scratch();
  const { code, stderr } = await scratch.shell("mm check outcome --tee > /dev/full", { stdin: SUCCESS });
  assert.equal(code, 2);
  assert.match(stderr, /cannot write to standard output: no space left/);
});

Deno.test("colours do not hide that an answer is empty", async () => {
  const stdin = "\x1b[2m<think>Port 80?</think>\x1b[0m\n";
  const { stdout } = await mm(["check", "on-topic", "--question", "Which port?", "--json"], { stdin });
  assert.deepEqual([JSON.parse(stdout).flagged, JSON.parse(stdout).score], [true, 0]);
});

Deno.test("--tee passes an excluded file on", async () => {
  const { stdout } = await mm(["check", "outcome", "--tee", "--exclude", "a.log", "a.log"], {
    files: { "a.log": FAILURE },
  });
  assert.equal(stdout, FAILURE);
});
