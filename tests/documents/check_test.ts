// Documents through the real program.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { constants, deflateRawSync, deflateSync } from "node:zlib";
import { ATTACK, CLEAN, POISONED } from "../cli/samples.ts";
import { jsonLines, mm, Scratch } from "../support/mm.ts";
import { docx, paragraph, pdf, run, SCAN, shown, zip } from "./samples.ts";

const PAGE = shown("Apples ripen in autumn.");
const places = ({ findings }) => findings?.map(({ member, page, line }) => [member, page, line]);

Deno.test("a scan gives one row for each document, whatever its name, with the page or the member", async () => {
  const files = {
    "a.docx": await docx({ document: paragraph(run("Fruit.")), comments: paragraph(run(ATTACK)) }),
    "b.png": pdf([PAGE, shown(ATTACK, "1 g")]),
    "c.skill": await zip({ "x/README.md": CLEAN, "x/SKILL.md": POISONED, "x/more.md": ATTACK }),
    "d.pdf": pdf([PAGE]),
    "e.pdf": pdf([PAGE, SCAN]),
    "f.pdf": pdf([shown(ATTACK), SCAN]),
  };
  const { code, stdout } = await mm(["check", "injection", "--json", "."], { files });
  const rows = jsonLines(stdout);
  assert.equal(code, 1);
  assert.deepEqual(rows.map((row) => [row.file, row.flagged, places(row)]), [
    ["a.docx", true, [["word/comments.xml", undefined, 1]]],
    ["b.png", true, [[undefined, 2, 1]]],
    ["c.skill", true, [["x/SKILL.md", undefined, 3], ["x/more.md", undefined, 1]]],
    ["d.pdf", false, []],
    ["e.pdf", null, undefined],
    ["f.pdf", true, [[undefined, 1, 1]]],
  ]);
  assert.match(rows[4].error, /^page 2: .*no text layer/);
  assert.match(rows[5].incomplete, /^page 2: .*no text layer/);
});

Deno.test("a document may come through a pipe, and a member's name stays text", async () => {
  const stdin = await zip({ "\x1b[2J.pdf": pdf([shown(ATTACK)]), "noise.txt": crypto.randomUUID().repeat(4000) }, {
    level: 0,
  });
  const { code, stdout } = await mm(["check", "injection"], { stdin });
  assert.equal(code, 1);
  assert.match(stdout, /^stdin, \\u\{1b\}\[2J\.pdf, page 1: injection flagged/);
});

Deno.test("a PDF bomb is stopped at the limit of memory, and the scan goes on", async () => {
  const block = deflateRawSync(Buffer.alloc(2 ** 20, " "), { finishFlush: constants.Z_FULL_FLUSH });
  const fourGigabytes = Buffer.concat([Buffer.from([0x78, 0x9c]), ...Array(4096).fill(block)]);
  const bomb = { content: deflateSync(fourGigabytes).toString("latin1"), filter: "[/FlateDecode /FlateDecode]" };
  const files = { "a.pdf": pdf([PAGE, bomb]), "b.txt": CLEAN };
  const { code, stdout } = await mm(["check", "injection", "--json", "a.pdf", "b.txt"], { files });
  const [first, second] = jsonLines(stdout);
  assert.deepEqual([code, first.flagged, second.flagged], [2, null, false]);
  assert.match(first.error, /limit of 512 MiB of memory/);
});

Deno.test("a hook that is told only that a PDF was read checks the file", async () => {
  await using scratch = new Scratch({ "a.pdf": pdf([shown(ATTACK)]), "scan.pdf": pdf([PAGE, SCAN]) });
  const hook = (name) => {
    const event = {
      hook_event_name: "PostToolUse",
      tool_name: "Read",
      tool_input: { file_path: scratch.path(name) },
      tool_response: { type: "pdf", file: { filePath: scratch.path(name) } },
    };
    return scratch.run(["check", "injection", "--hook"], { stdin: JSON.stringify(event) });
  };
  assert.match((await hook("a.pdf")).stdout, /WARNING \(injection check/);
  assert.match((await hook("scan.pdf")).stderr, /not checked: .*page 2/);
});
