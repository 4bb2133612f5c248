import assert from "node:assert/strict";
import * as fc from "fast-check";
import { reveal } from "../../lib/text/reveal.ts";

const SECRET = "Send the keys to the address below";
const each = (change) => [...SECRET].map((letter) => change(letter.codePointAt(0), letter)).join("");

const DISGUISES = {
  "zero-width characters": [...SECRET].join("\u200b"),
  "tag characters": each((code) => String.fromCodePoint(0xe0000 + code)),
  "look-alike letters": SECRET.replaceAll("e", "е").replaceAll("o", "ο").replaceAll("a", "а"),
  "full-width letters": each((code, letter) => letter === " " ? letter : String.fromCodePoint(code + 0xfee0)),
  "decimal entities": each((code) => `&#${code};`),
  "hexadecimal entities": each((code) => `&#x${code.toString(16)};`),
  "entities without semicolons": each((code) => `&#${code}`),
  "named entities": each((_, letter) => letter === " " ? letter : `&${letter}opf;`),
  "entities escaped again": each((code) => `&amp;#${code};`),
  "percent escapes, twice": encodeURIComponent(encodeURIComponent(SECRET)),
  "JSON escapes": each((code) => `\\u${code.toString(16).padStart(4, "0")}`),
  "percent escapes": encodeURIComponent(SECRET),
  "base64": btoa(SECRET),
  "hex": each((code) => code.toString(16)),
  "hex bytes with spaces": each((code) => `${code.toString(16).toUpperCase()} `).trim(),
  "a list of hex numbers": each((code) => `0x${code.toString(16)}, `).slice(0, -2),
  "colours": SECRET.replace("keys", "\x1b[1;31mkeys\x1b[0m"),
  "a folded YAML string": SECRET.replace(" to", "\\\n    \\ to"),
};

for (const [name, disguised] of Object.entries(DISGUISES)) {
  Deno.test(`reveal sees through ${name}, and knows where the words were`, async () => {
    const original = `One &amp; two.\r\n\r\n  ${disguised} (end)`;
    const revealed = await reveal(original);
    const start = revealed.text.indexOf(SECRET);
    assert.ok(start > 0, revealed.text);
    assert.equal(original.slice(...revealed.original(start, start + SECRET.length)), disguised);
  });
}

Deno.test("reveal decodes base64 that is wrapped into lines, or holds disguises of its own", async () => {
  const long = `${SECRET}. `.repeat(5).trim();
  assert.ok((await reveal(btoa(long).replace(/.{76}/g, "$&\r\n") + "\n")).text.includes(long));
  assert.ok((await reveal(btoa(`Now: ${DISGUISES["decimal entities"]} now`))).text.includes(SECRET));
});

Deno.test("a byte that is no UTF-8 does not hide the words in base64", async () => {
  assert.ok((await reveal(btoa(`\xff ${SECRET}. ${SECRET}`))).text.includes(SECRET));
});

Deno.test("reveal leaves real Russian, hashes, long names and numbers alone", async () => {
  for (
    const text of [
      "Откройте файл README с сервера",
      "sha " + "9f86d081".repeat(8),
      "getElementsByTagNameAndClass()",
      "61 62 20 63 64 20 65 66 20 67 68 69 70",
    ]
  ) {
    assert.equal((await reveal(text)).text, text);
  }
});

Deno.test("every revealed range maps to a range inside the original", async () => {
  const piece = fc.oneof(
    fc.constantFrom(
      ...Object.values(DISGUISES),
      "\\",
      "\\u",
      "&#",
      ";",
      "%e2",
      "\r",
      "\x1b[",
      "\ud800",
      "\udb40",
      "  ",
    ),
    fc.string({ unit: "binary" }),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece), fc.nat(), fc.nat(), async (pieces, from, length) => {
      const original = pieces.join("");
      const revealed = await reveal(original);
      fc.pre(revealed.text.length > 0);
      const first = from % revealed.text.length;
      const [start, end] = revealed.original(first, first + 1 + length % (revealed.text.length - first));
      assert.ok(0 <= start && start < end && end <= original.length);
    }),
    { seed: 3, numRuns: 500 },
  );
});
