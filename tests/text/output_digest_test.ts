import assert from "node:assert/strict";
import * as fc from "fast-check";
import { digestOutput as digestOf, OutputDigest } from "../../lib/text/output_digest.ts";

const digestOutput = (output) => digestOf(output).text;
const progress = (count) => Array.from({ length: count }, (_, n) => `copied file ${n}\n`).join("");

Deno.test("a short output stays whole, and a long quiet one keeps its last 2,000 characters", () => {
  assert.equal(digestOutput("a\nerror: b"), "a\nerror: b");
  assert.equal(digestOutput(progress(900)), progress(900).slice(-2000));
});

Deno.test("an early error survives a long output that is full of harmless mentions", () => {
  const mentions = progress(900).replaceAll("file", "error page");
  const digest = digestOutput(`${mentions}fatal: the disk is full\n${mentions}Done.\n`);
  assert.match(digest, /^fatal: the disk is full$/m);
  assert.ok(digest.endsWith("Done.\n") && digest.length === 2000);
});

Deno.test("an error in the middle of one huge line is kept", () => {
  const filler = '{"a":1},'.repeat(50_000);
  assert.match(digestOutput(`${filler}{"error":"quota exceeded"}${filler}`), /quota exceeded/);
});

Deno.test("colours go, and of a progress bar only the states that repeat the last", () => {
  assert.equal(digestOutput("\ufeff 10%\r 50%\r\x1b[K100%\r\n\x1b[31mfailed\x1b[0m\r\n"), " 10%\n100%\nfailed\n");
  assert.equal(
    digestOutput("Sending 1%\rERROR: no room\rSending 100%\n"),
    "Sending 1%\nERROR: no room\nSending 100%\n",
  );
});

Deno.test("a failure's line and offsets are true under any line ending", () => {
  for (const ending of ["\n", "\r\n", "\r"]) {
    const output = `${progress(3000)}\x1b[31mfatal\x1b[0m: no room\n${progress(2000)}`.replaceAll("\n", ending);
    const [{ line, start, end, words }] = digestOf(output).lines.filter(({ likeness }) => likeness === 2);
    assert.deepEqual([line, words, output.slice(start, end)], [
      3001,
      "fatal: no room",
      "\x1b[31mfatal\x1b[0m: no room",
    ]);
  }
});

Deno.test("the digest is the same however the output is cut into chunks, and is its own digest", () => {
  const piece = fc.constantFrom("\n", "\r\n", "\r", "\x1b[31m", "error: x ", "not found", "fine ", progress(30));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 80, size: "max" }), fc.integer({ min: 1, max: 300 }), (pieces, size) => {
      const output = pieces.join("");
      const digest = new OutputDigest();
      for (let at = 0; at < output.length; at += size) digest.push(output.slice(at, at + size));
      const streamed = digest.end();
      assert.deepEqual(streamed, digestOf(output));
      const { text } = streamed;
      assert.ok(text.length <= 2000);
      assert.equal(digestOutput(text), text);
    }),
    { seed: 4, numRuns: 200 },
  );
});
