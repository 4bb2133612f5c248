import assert from "node:assert/strict";
import { MAX_TOOL_OUTPUT_LENGTH } from "../../lib/base/limits.ts";
import { Scratch } from "../support/mm.ts";
import { toolbox } from "./toolbox.ts";

Deno.test("read_file gives a file as it is, in any common encoding", async () => {
  const utf16 = new Uint8Array([0xff, 0xfe, 0x68, 0, 0xe9, 0]);
  await using box = await toolbox({ files: { "a.txt": "one\r\ntwo", bom: "\ufeffhi\n", utf16, empty: "" } });
  assert.equal(await box.output("read_file", { path: "a.txt" }), "one\r\ntwo");
  assert.equal(await box.output("read_file", { path: "a.txt", offset: "2", limit: null }), "two");
  assert.equal(await box.output("read_file", { path: "bom" }), "hi\n");
  assert.equal(await box.output("read_file", { path: "utf16" }), "hé");
  assert.match(await box.output("read_file", { path: "empty" }), /empty/);
});

Deno.test("following read_file's notes gives the whole of a long file", async () => {
  const text = Array.from({ length: 9000 }, (_, index) => `line ${index}\n`).join("");
  await using box = await toolbox({ files: { long: text, wide: `${"x".repeat(10_000_000)}\nend` } });
  const pages: string[] = [];
  for (let offset: string | undefined = "1"; offset;) {
    const page = await box.output("read_file", { path: "long", offset });
    assert.ok(page.length <= MAX_TOOL_OUTPUT_LENGTH);
    offset = /offset=(\d+)/.exec(page)?.[1];
    pages.push(page.replace(/\[Lines.*$/, ""));
  }
  assert.ok(pages.length > 1);
  assert.equal(pages.join(""), text);
  assert.match(await box.output("read_file", { path: "wide" }), /x\n\[Line 1 is cut .* offset=2\.\]$/);
});

Deno.test("a call that cannot work becomes an error that the model can act on", async () => {
  await using box = await toolbox({ files: { "d/a": "x", binary: new Uint8Array(100).fill(1).fill(0, 50) } });
  await box.scratch.exec(["mkfifo", "pipe"]);
  Deno.symlinkSync("loop", box.scratch.path("loop"));
  const cases: [string, object, RegExp][] = [
    ["read_file", { path: "nope" }, /does not exist/],
    ["read_file", { path: "d" }, /use list_files/],
    ["read_file", { path: "binary" }, /not a text file/],
    ["read_file", { path: "pipe" }, /not a regular file/],
    ["read_file", { path: "loop" }, /loop of symbolic links/],
    ["read_file", { path: "d/a", offset: 5 }, /ends at line 1/],
    ["read_file", { file: "d/a" }, /path: is required/],
    ["search_files", { pattern: "(" }, /bad pattern/],
    ["cat", {}, /no tool "cat"; the tools are: read_file/],
  ];
  for (const [name, input, expected] of cases) {
    const { output, isError } = await box.call(name, input);
    assert.match(output, expected);
    assert.ok(isError);
  }
});

Deno.test("edit_file shows its diff first, and keeps the mark, the line ends and the mode", async () => {
  await using box = await toolbox({
    files: { "a.txt": "\ufeffone\r\ntwo\r\n", run: "#!/bin/sh\nold\n" },
    answer: true,
  });
  const { diff } = await box.call("edit_file", { path: "a.txt", old_string: "two", new_string: "$&\n2" });
  assert.deepEqual(Deno.readFileSync(box.scratch.path("a.txt")), new TextEncoder().encode("\ufeffone\r\n$&\r\n2\r\n"));
  assert.equal(diff, "--- a.txt\n+++ a.txt\n@@ -1,2 +1,3 @@\n one\n-two\n+$&\n+2\n");
  assert.deepEqual(box.asked.map(({ tool, action, diff }) => [tool, action, diff]), [[
    "edit_file",
    "change a.txt",
    diff,
  ]]);
  await box.call("edit_file", { path: "run", old_string: "old", new_string: "new" });
  assert.equal(Deno.statSync(box.scratch.path("run")).mode! & 0o777, 0o755);
});

Deno.test("edit_file refuses a missing or ambiguous text, and an encoding that it would change", async () => {
  await using box = await toolbox({ files: { a: "x x", latin: new Uint8Array([0x78, 0xe9]) }, answer: true });
  const edit = (path: string, old_string: string, more = {}) =>
    box.output("edit_file", { path, old_string, new_string: "y", ...more });
  assert.match(await edit("a", "z"), /not in the file/);
  assert.match(await edit("a", "x"), /occurs 2 times/);
  assert.match(await edit("latin", "x"), /not UTF-8/);
  assert.equal(box.asked.length, 0);
  await edit("a", "x", { replace_all: true });
  assert.equal(box.scratch.read("a"), "y y");
});

Deno.test("write_file keeps a file's mark and CRLF, shows line ends that do change, and refuses another encoding", async () => {
  const files = { crlf: "\ufeffa\r\nb\r\n", mixed: "a\r\nb\n", utf16: new Uint8Array([0xff, 0xfe, 0x61, 0]) };
  await using box = await toolbox({ files, answer: true });
  const write = (path: string) => box.call("write_file", { path, content: "a\nc\n" });
  assert.match((await write("crlf")).diff!, /\n a\n-b\n\+c\n$/);
  assert.deepEqual(Deno.readFileSync(box.scratch.path("crlf")), new TextEncoder().encode("\ufeffa\r\nc\r\n"));
  assert.match((await write("mixed")).diff!, /\n-a\r\n/);
  assert.match((await write("utf16")).output, /not UTF-8/);
});

Deno.test("globs know classes, single characters and several alternatives, and none can freeze the agent", async () => {
  const names = [
    "a.c",
    "b.h",
    "file1.txt",
    "src/a.ts",
    "lib/b.js",
    "lib/c.py",
    "app/(auth)/[id]/c++.md",
    "a".repeat(250),
  ];
  await using box = await toolbox({ files: Object.fromEntries(names.map((name) => [name, ""])) });
  const found = {
    "*.[ch]": "a.c\nb.h",
    "[!a].?": "b.h",
    "file?.txt": "file1.txt",
    "./{src,lib}/*.{ts,js}": "lib/b.js\nsrc/a.ts",
    "app/(auth)/[id]/c++.*": names[6],
    "*a*a*a*b": "[No files.]",
  };
  for (const [glob, expected] of Object.entries(found)) {
    assert.equal(await box.output("list_files", { glob }), expected);
  }
  assert.match(await box.output("list_files", { glob: `${"*a".repeat(20)}b` }), /may have 4 stars/);
});

Deno.test("edits of one file side by side all land", async () => {
  await using box = await toolbox({ files: { a: "1 2 3" }, allow: ["edit_file"] });
  await Promise.all(["1", "2", "3"].map((n) => box.call("edit_file", { path: "a", old_string: n, new_string: "x" })));
  assert.equal(box.scratch.read("a"), "x x x");
});

Deno.test("a read-only file is refused before the user is asked", async () => {
  await using box = await toolbox({ files: { a: "old" }, answer: true });
  Deno.chmodSync(box.scratch.path("a"), 0o444);
  assert.match(await box.output("write_file", { path: "a", content: "new" }), /read-only/);
  assert.deepEqual(box.asked, []);
});

Deno.test("what the user saves while the question is open is not overwritten", async () => {
  const answer = (): boolean => (box.scratch.write({ a: "the user's" }), true);
  await using box = await toolbox({ files: { a: "old" }, answer });
  assert.match(await box.output("write_file", { path: "a", content: "new" }), /changed in the meantime/);
  assert.equal(box.scratch.read("a"), "the user's");
});

const PROJECT = {
  ".gitignore": "dist/\n*.log\n",
  ".git/config": "needle",
  "dist/out.js": "needle",
  "src/.gitignore": "!keep.log\n",
  "src/a.ts": "first\r\nconst Needle = 1;\r\n",
  "src/drop.log": "needle",
  "src/keep.log": "needle",
};

Deno.test("list_files and search_files leave out what git ignores, unless it is asked for", async () => {
  await using box = await toolbox({ files: PROJECT });
  assert.equal(await box.output("list_files"), ".gitignore\nsrc/\nsrc/.gitignore\nsrc/a.ts\nsrc/keep.log");
  assert.equal(await box.output("list_files", { depth: 1 }), ".gitignore\nsrc/");
  assert.equal(await box.output("list_files", { path: "src", glob: "*.{ts,log}" }), "src/a.ts\nsrc/keep.log");
  assert.equal(await box.output("list_files", { path: "dist" }), "dist/out.js");
  const search = (input: object) => box.output("search_files", input);
  assert.equal(await search({ pattern: "(?i)needle" }), "src/a.ts:2:const Needle = 1;\nsrc/keep.log:1:needle");
  assert.equal(await search({ pattern: "1;$", path: "src/a.ts", glob: "*.ts" }), "src/a.ts:2:const Needle = 1;");
  assert.equal(await search({ pattern: "needle", glob: "src/**/*.ts" }), "[No matches.]");
});

Deno.test("search_files survives a pattern that backtracks, shows the match in a long line, and says when it cuts", async () => {
  const files = { a: `${"a".repeat(5000)}!`, many: "hit\n".repeat(1000) };
  await using box = await toolbox({ files });
  assert.equal(await box.output("search_files", { pattern: "^(a+)+$" }), "[No matches.]");
  assert.match(await box.output("search_files", { pattern: "a!" }), /^a:1:…a{101}!$/);
  assert.match(await box.output("search_files", { pattern: "hit" }), /many:200:hit\n\[There are more/);
});

Deno.test("read_skill reads a skill and its files, and nothing beside them", async () => {
  await using skills = new Scratch({ "pdf/SKILL.md": "Use qpdf.", "pdf/references/a.md": "More.", secret: "s" });
  await using box = await toolbox({ skills: [{ name: "pdf", description: "PDFs", dir: skills.path("pdf") }] });
  assert.match(await box.output("read_skill", { name: "pdf" }), /^Use qpdf\./);
  assert.equal(await box.output("read_skill", { name: "pdf", file: "references/a.md" }), "More.");
  assert.match(await box.output("read_skill", { name: "pdf", file: "../secret" }), /outside the skill's folder/);
  assert.match(await box.output("read_skill", { name: "doc" }), /the skills are: pdf/);
});
