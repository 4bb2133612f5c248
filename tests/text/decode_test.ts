import assert from "node:assert/strict";
import * as fc from "fast-check";
import { decodeText, looksBinary, StreamDecoder } from "../../lib/text/decode.ts";
import { splitLines } from "../../lib/text/lines.ts";
import { utf16 } from "../cli/samples.ts";

const utf8 = (text) => new TextEncoder().encode(text);

function inPieces(bytes, size) {
  const decoder = new StreamDecoder();
  let text = "";
  for (let start = 0; start < bytes.length; start += size) text += decoder.push(bytes.subarray(start, start + size));
  return text + decoder.end();
}

Deno.test("a text survives each encoding, wherever its stream is cut", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), fc.integer({ min: 1, max: 9 }), (rest, size) => {
      const text = `Text ${rest}`;
      for (const bytes of [utf8(text), utf8(`\ufeff${text}`), utf16(`\ufeff${text}`), utf16(`\ufeff${text}`, "be")]) {
        assert.equal(decodeText(bytes), text);
        assert.equal(inPieces(bytes, size), text);
      }
    }),
    { seed: 1 },
  );
});

Deno.test("any bytes decode, and the same whole as in pieces", () => {
  fc.assert(
    fc.property(fc.uint8Array({ min: 1, maxLength: 60 }), fc.integer({ min: 1, max: 9 }), (rest, size) => {
      const bytes = Uint8Array.from(rest);
      assert.equal(inPieces(bytes, size), decodeText(bytes));
    }),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test("stray bytes do not hide a text", () => {
  const sentence = "This sentence is plain to any other program.";
  assert.equal(decodeText(Uint8Array.of(0xe9, ...utf8(sentence))), `\ufffd${sentence}`);
  assert.ok(!looksBinary(utf8(`\0${sentence}`)) && !looksBinary(utf16(sentence)));
});

Deno.test("a line past the limit is marked, and the next one still comes", async () => {
  assert.deepEqual(await Array.fromAsync(splitLines(["a\r", "\nlong", "er\nb"], 5)), [
    { number: 1, text: "a", tooLong: false },
    { number: 2, text: "", tooLong: true },
    { number: 3, text: "b", tooLong: false },
  ]);
});
