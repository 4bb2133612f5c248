import assert from "node:assert/strict";
import { jsonLines, Scratch } from "../support/mm.ts";
import { CLEAN, POISONED } from "./samples.ts";

const PROJECT = {
  ".git/HEAD": CLEAN,
  ".gitignore": "\ufeff*.log\r\nvendor/\r\n",
  "AGENTS.md": POISONED,
  "a.log": CLEAN,
  "logo.png": Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10, 0, 0, 0, 13, 0, 0, 1),
  "src/.gitignore": "!kept.log\n",
  "src/kept.log": CLEAN,
  "src/other.log": CLEAN,
  "vendor/lib/README.md": CLEAN,
};

async function filesChecked(scratch, ...args) {
  return jsonLines((await scratch.run(["check", "injection", "--json", ...args])).stdout).map(({ file }) => file);
}

Deno.test("a folder scan shows what it flagged, and counts what it left out", async () => {
  await using scratch = new Scratch(PROJECT);
  Deno.symlinkSync(".", scratch.path("loop"));
  const { code, stdout, stderr } = await scratch.run(["check", "injection", "."]);
  assert.equal(code, 1);
  assert.match(stdout, /^(AGENTS\.md:3: .*\n)+$/);
  assert.equal(
    stderr,
    "mm: 4 files checked, 1 flagged; skipped 3 named in .gitignore, 1 binary, 1 linked or special\n",
  );
});

Deno.test(".gitignore counts from above and below, but not for a folder that was named", async () => {
  await using scratch = new Scratch(PROJECT);
  assert.deepEqual(await filesChecked(scratch, "src"), ["src/.gitignore", "src/kept.log"]);
  assert.deepEqual(await filesChecked(scratch, "vendor/lib", "a.log"), ["vendor/lib/README.md", "a.log"]);
  assert.deepEqual(await filesChecked(scratch, "src", "--no-ignore"), [
    "src/.gitignore",
    "src/kept.log",
    "src/other.log",
  ]);
});

Deno.test("--exclude leaves out names, folders and absolute paths", async () => {
  await using scratch = new Scratch(PROJECT);
  assert.deepEqual(await filesChecked(scratch, ".", "--exclude", "*.md", "--exclude", "./src/"), [".gitignore"]);
  assert.deepEqual(await filesChecked(scratch, "src", "AGENTS.md", "--exclude", scratch.path("src/*")), ["AGENTS.md"]);
  const named = await scratch.run(["check", "injection", "AGENTS.md", "--exclude", "AGENTS.md"]);
  assert.deepEqual(named, { code: 0, stdout: "", stderr: "mm: 0 files checked, 0 flagged; skipped 1 excluded\n" });
});

Deno.test("--exclude takes braces and ../, and is not tried on the folders above a scan", async () => {
  await using scratch = new Scratch({ "[up]/vendor/app/a.md": "", "[up]/vendor/app/b.txt": "", "[up]/other/c": "" });
  const checked = async (cwd, ...args) =>
    jsonLines((await scratch.run(["check", "injection", "--json", ...args], { cwd })).stdout).map(({ file }) => file);
  assert.deepEqual(await checked("[up]/vendor/app", ".", "--exclude", "{vendor,app,*.txt}"), ["a.md"]);
  assert.deepEqual(await checked("[up]/other", "../vendor", "--exclude", "../vendor/app/a.md"), [
    "../vendor/app/b.txt",
  ]);
});

Deno.test("a file that cannot be checked does not stop a scan", async () => {
  await using scratch = new Scratch({ "a.txt": "word ".repeat(14_000_000), "b.md": CLEAN });
  const { code, stderr } = await scratch.run(["check", "injection", "."]);
  assert.equal(code, 2);
  assert.match(stderr, /not checked: a\.txt: .*limit.*\nmm: 1 file checked, 0 flagged, 1 not checked\n$/);
});
