import assert from "node:assert/strict";
import { mm, Scratch } from "../support/mm.ts";
import { FAILURE, SUCCESS } from "./samples.ts";

const files = { failure: FAILURE, success: SUCCESS };
const check = (script, flags = []) =>
  mm(["check", "outcome", ...flags, "--", "sh", "-c", script], { files, stdin: "in\n" });

Deno.test("a command keeps its streams, and an error behind exit code 0 gives 1", async () => {
  const { code, stdout, stderr } = await check("cat; cat failure >&2");
  assert.deepEqual([code, stdout], [1, "in\n"]);
  assert.ok(stderr.startsWith(`${FAILURE}outcome flagged: error`), stderr);
});

Deno.test("a command's own exit code wins when it is not 0", async () => {
  assert.equal((await check("cat success")).code, 0);
  assert.equal((await check("cat failure; exit 7")).code, 7);
  assert.equal((await check("kill -9 $$")).code, 137);
});

Deno.test("with --json, standard output holds the verdict alone", async () => {
  const { stdout, stderr } = await check("cat success", ["--json"]);
  assert.deepEqual([JSON.parse(stdout).flagged, stderr], [false, SUCCESS]);
});

Deno.test("a command that cannot start is not checked", async () => {
  const { code, stderr } = await mm(["check", "outcome", "--", "make all"]);
  assert.equal(code, 2);
  assert.match(stderr, /no such program; for a shell line/);
  const files = { "crlf.sh": "#!/bin/sh\r\necho hi\r\n" };
  assert.match((await mm(["check", "outcome", "--", "./crlf.sh"], { files })).stderr, /ends in CRLF/);
  assert.match((await mm(["check", "outcome", "--", "crlf.sh"], { files })).stderr, /put \.\/ before/);
});

Deno.test("a process that the command leaves behind does not hold up the verdict", async () => {
  const { code, stdout, stderr } = await check("sleep 300 & echo $!; cat failure");
  Deno.kill(parseInt(stdout));
  assert.equal(code, 1);
  assert.match(stderr, /left a process/);
});

for (const [signal, code] of [["SIGTERM", 143], ["SIGQUIT", 131]]) {
  Deno.test(`${signal} reaches the command`, async () => {
    await using scratch = new Scratch();
    const child = scratch.spawn(["check", "outcome", "--", "sh", "-c", "ulimit -c 0; echo started; exec sleep 300"]);
    const reader = child.stdout.getReader();
    await reader.read();
    reader.releaseLock();
    child.kill(signal);
    await child.stdin.close();
    assert.match(new TextDecoder().decode((await child.output()).stderr), new RegExp(`exited with code ${code}`));
  });
}

Deno.test("for injection, -- only ends the flags, and runs nothing", async () => {
  const { stdout } = await mm(["check", "injection", "--json", "--", "./-x"], {
    files: { "-x": "#!/bin/sh\necho ran\n" },
  });
  assert.equal(JSON.parse(stdout).file, "./-x");
});
