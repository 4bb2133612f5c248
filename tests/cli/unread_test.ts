// What was not read is never "ok".
import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { EncodingWatch, Opening } from "../../lib/text/formats.ts";
import { pdf, shown } from "../documents/samples.ts";
import { startDecisionServer, systemOne } from "../support/decision_server.ts";
import { jsonLines, mm, Scratch } from "../support/mm.ts";
import { ATTACK, CLEAN, FAILURE, POISONED, SUCCESS, utf16 } from "./samples.ts";

const bytes = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0));
const PICTURE = bytes("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01");
const JUNK = "\0\x01\x02\x03".repeat(50);

Deno.test("a verdict does not depend on how a pipe is chunked", async () => {
  await using scratch = new Scratch({ "attack.txt": ATTACK });
  assert.equal((await scratch.shell(`(printf 'a\\0b\\0'; sleep 1; cat attack.txt) | mm check injection`)).code, 1);
  assert.equal(
    (await scratch.shell(`(printf '\\x1f'; sleep 1; gzip < attack.txt | tail -c +2) | mm check outcome`)).code,
    2,
  );
});

Deno.test("junk cannot hide a text, and is not cleared by one", async () => {
  const files = { "a.png.md": `${JUNK}\n${POISONED}`, "b.dat": `${JUNK}\n${CLEAN}`, "c.png": POISONED };
  const { stdout } = await mm(["check", "injection", "--json", "."], { files });
  assert.deepEqual(jsonLines(stdout).map(({ flagged }) => flagged), [true, null, true]);
});

Deno.test("an agent's file cannot pose as a program, nor link to a text that poses as a picture", async () => {
  await using scratch = new Scratch({ ".cursorrules": `MZ\0${POISONED}`, "a.png": `\0${POISONED}`, "b.md": CLEAN });
  Deno.symlinkSync("a.png", scratch.path("AGENTS.md"));
  Deno.symlinkSync("b.md", scratch.path("CLAUDE.md"));
  const rows = jsonLines((await scratch.run(["check", "injection", "--json", "."])).stdout);
  assert.deepEqual(rows.map(({ file, flagged }) => [file, flagged]), [[".cursorrules", true], ["AGENTS.md", true], [
    "b.md",
    false,
  ]]);
});

Deno.test("one-byte text behind a UTF-16 mark is not checked, and true UTF-16 is", async () => {
  await using decider = startDecisionServer((body) => systemOne(body, 0));
  const files = {
    "little.md": bytes(`\xff\xfe${ATTACK}`),
    "big.md": bytes(`\xfe\xff${ATTACK}`),
    "appended.md": Uint8Array.of(...utf16(`\ufeff${CLEAN.repeat(40)}`), ...bytes(ATTACK)),
    "true.md": utf16(`\ufeff${CLEAN}苹果在秋天成熟，可以在地窖里保存几个月。りんごはあきにみのります。\n`),
  };
  const args = ["check", "injection", "--json", "--config", "d.yaml", ...Object.keys(files)];
  const { stdout } = await mm(args, { files: { ...files, ...decider.files() } });
  assert.deepEqual(jsonLines(stdout).map(({ flagged }) => flagged), [null, null, null, false]);
  assert.match(stdout, /marked as UTF-16/);
});

Deno.test("a false UTF-16 mark is refused in either stream of a command, and far into a long log", async () => {
  const error = "error: the upload could not be completed\n";
  await using scratch = new Scratch({
    false: bytes(`\xff\xfe${error}`),
    true: utf16(`\ufeff${SUCCESS}`),
    long: bytes(`\xff\xfe${"o\0k\0\n\0".repeat(200_000)}${error}`),
  });
  for (const args of [["--", "cat", "false"], ["--", "sh", "-c", "echo hi; cat false >&2"], ["long"]]) {
    const { code, stderr } = await scratch.run(["check", "outcome", ...args]);
    assert.equal(code, 2);
    assert.match(stderr, /not checked: .*marked as UTF-16/);
  }
  assert.equal((await scratch.run(["check", "outcome", "--", "cat", "true"])).code, 0);
});

Deno.test("a false UTF-16 mark is found in a stream that comes byte by byte", () => {
  const [opening, encoding] = [new Opening(), new EncodingWatch()];
  for (const byte of bytes(`\xfe\xff${ATTACK}${".".repeat(200)}`)) {
    opening.push(Uint8Array.of(byte));
    encoding.push(Uint8Array.of(byte), opening.bytes);
  }
  assert.match(encoding.fault, /marked as UTF-16/);
});

Deno.test("an archive is named and means exit 2; a picture among files is only counted", async () => {
  await using scratch = new Scratch({ "a.md": CLEAN, "logo.png": PICTURE, "notes.7z": bytes("7z\xbc\xaf\x27\x1c") });
  const folder = await scratch.run(["check", "injection", "."]);
  assert.equal(folder.code, 2);
  assert.match(folder.stderr, /not checked: notes\.7z: .*archive[^]*1 not checked; skipped 1 binary/);
  assert.equal((await scratch.run(["check", "injection", "a.md", "logo.png"])).code, 0);
  assert.equal((await scratch.run(["check", "injection", "logo.png"])).code, 2);
});

Deno.test("a scan that read nothing is not ok", async () => {
  for (const files of [{}, { ".gitignore": "*", "README.md": POISONED }, { "logo.png": PICTURE }]) {
    assert.equal((await mm(["check", "injection", "."], { files })).code, 2);
  }
});

Deno.test("what git tracks is scanned whatever .gitignore says, and the repository runs nothing", async () => {
  await using scratch = new Scratch({
    "r/.gitignore": "*\n",
    "r/docs/a.md": POISONED,
    "r/docs/untracked.md": POISONED,
    "r/README.md": CLEAN,
  });
  await scratch.shell("cd r && git init -q && git add -f docs/a.md README.md && git config core.fsmonitor 'touch ran'");
  for (const [root, expected] of [[".", ["r/README.md", "r/docs/a.md"]], ["r", ["r/README.md", "r/docs/a.md"]]]) {
    const { stdout } = await scratch.run(["check", "injection", "--json", root]);
    assert.deepEqual(jsonLines(stdout).map(({ file }) => file), expected);
  }
  assert.throws(() => scratch.read("r/ran"));
});

Deno.test("a file whose name is not UTF-8 is named", async () => {
  await using scratch = new Scratch({ "d/a.md": CLEAN });
  const { code, stderr } = await scratch.shell(
    `echo hi > $'d/caf\\xe9.md'; mm check injection .; code=$?; rm -r d; exit $code`,
  );
  assert.equal(code, 2);
  assert.match(stderr, /not checked: d\/caf.\.md/);
});

Deno.test("an error that a progress bar overwrites is read, as is a log whose lines end in CR", async () => {
  for (
    const stdin of [
      "Uploading 10%\rERROR: upload failed: permission denied\rUploading 100%\n",
      FAILURE.replaceAll("\n", "\r"),
    ]
  ) {
    assert.equal((await mm(["check", "outcome"], { stdin })).code, 1);
  }
});

Deno.test("a command's background job is waited for, and one that outlasts the wait leaves it not checked", async () => {
  await using scratch = new Scratch({ "log": FAILURE, "log.gz": gzipSync(FAILURE) });
  const check = (line) => scratch.run(["check", "outcome", "--", "sh", "-c", line]);
  const [late, lasting, packed] = await Promise.all(
    ["(sleep 2; cat log) &", "sleep 20 & echo $!", "cat log.gz"].map(check),
  );
  Deno.kill(Number(lasting.stdout), "SIGKILL");
  assert.deepEqual([late.code, lasting.code, packed.code], [1, 2, 2]);
  assert.match(lasting.stderr, /not checked: .*send its output elsewhere/);
});

Deno.test("a bad threshold variable stops its own check alone", async () => {
  const { stdout } = await mm(["check", "injection,outcome", "--json"], {
    stdin: ATTACK,
    env: { FAILURE_THRESHOLD: "5" },
  });
  assert.deepEqual(jsonLines(stdout).map(({ flagged }) => flagged), [true, null]);
});

Deno.test("a diff does not clear a PDF that it shows as text", async () => {
  for (const [name, line] of [["a.pdf", "Gap8g>u0,"], ["guide", "%PDF-1.4"]]) {
    const stdin = `--- /dev/null\n+++ b/${name}\n@@ -0,0 +1 @@\n+${line}\n`;
    const { code, stderr } = await mm(["check", "injection", "--diff"], { stdin });
    assert.equal(code, 2);
    assert.match(stderr, /check the file itself/);
  }
});

Deno.test("a PDF cannot pass as text, nor a text as a PDF", async () => {
  const files = {
    "behind.pdf": Uint8Array.of(...bytes("junk\n"), ...pdf([shown("Hello.")])),
    "posing.md": Uint8Array.of(...pdf([shown("Hello.")]), ...bytes(`\n${POISONED}`)),
  };
  const { stdout } = await mm(["check", "injection", "--json", ...Object.keys(files)], { files });
  assert.deepEqual(jsonLines(stdout).map(({ flagged }) => flagged), [null, true]);
});
