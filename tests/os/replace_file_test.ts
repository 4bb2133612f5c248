import assert from "node:assert/strict";
import { replaceFile } from "../../lib/os/replace_file.ts";
import { ROOT, Scratch } from "../support/mm.ts";

const namesIn = (folder: string) => [...Deno.readDirSync(folder)].map(({ name }) => name).sort();

Deno.test("only the content changes: not the owner, the group, the mode or a link of either kind", async () => {
  await using scratch = new Scratch({ "alone": "old text", "linked": "old text" });
  Deno.linkSync(scratch.path("linked"), scratch.path("twin"));
  for (const name of ["alone", "linked"]) {
    const [path, link] = [scratch.path(name), scratch.path(`${name}.link`)];
    Deno.symlinkSync(name, link);
    if (Deno.uid() === 0) Deno.chownSync(path, 1234, 2345);
    Deno.chmodSync(path, 0o2775);
    const { uid, gid, mode, nlink } = Deno.statSync(path);
    for (const text of ["a longer text than before", "short"]) {
      replaceFile(link, text, 0o600);
      assert.equal(scratch.read(name), text);
      assert.partialDeepStrictEqual(Deno.statSync(path), { uid, gid, mode, nlink });
      assert.ok(Deno.lstatSync(link).isSymlink);
    }
  }
  assert.equal(scratch.read("twin"), "short");
  assert.deepEqual(namesIn(scratch.dir), ["alone", "alone.link", "linked", "linked.link", "twin"]);
});

Deno.test("a file that cannot be renamed over, as a bind mount, is written in place", async () => {
  await using scratch = new Scratch({ "mounted": "old" });
  const { renameSync } = Deno;
  Deno.renameSync = () => assert.fail(new Deno.errors.Busy("Device or resource busy"));
  try {
    replaceFile(scratch.path("mounted"), "new text");
  } finally {
    Deno.renameSync = renameSync;
  }
  assert.deepEqual([scratch.read("mounted"), namesIn(scratch.dir)], ["new text", ["mounted"]]);
});

Deno.test("with no room, old files stay whole and no new one is left", async () => {
  await using scratch = new Scratch({ "alone": "old", "linked": "old" });
  Deno.linkSync(scratch.path("linked"), scratch.path("twin"));
  const program = `import { replaceFile } from ${JSON.stringify(`${ROOT}lib/os/replace_file.ts`)};
    for (const name of ["alone", "linked", "new"]) {
      try { replaceFile(name, "x".repeat(3e6)); } catch { console.log(name); }
    }`;
  const line = `trap '' XFSZ; ulimit -f 2000; "$0" eval --no-config "$1"`;
  const { stdout, stderr } = await scratch.exec(["bash", "-c", line, Deno.execPath(), program]);
  assert.equal(stdout, "alone\nlinked\nnew\n", stderr);
  assert.deepEqual(namesIn(scratch.dir).map((name) => scratch.read(name)), ["old", "old", "old"]);
});
