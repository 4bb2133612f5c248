import assert from "node:assert/strict";
import { mm, Scratch } from "../support/mm.ts";
import { POISONED } from "./samples.ts";

const tool = { name: "read_file", input: { path: "README.md" } };
const stdin = JSON.stringify({ event: "postToolCall", id: "id-1", sessionId: "s", cwd: "/", tool, output: POISONED });

Deno.test("an event is answered as a hook only when its id is the caller's", async () => {
  const own = await mm(["check", "injection"], { stdin, env: { MM_HOOK_ID: "id-1" } });
  assert.equal(own.code, 0);
  assert.match(JSON.parse(own.stdout).context, /^WARNING \(injection check/);
  for (const env of [{}, { MM_HOOK_ID: "id-2" }]) {
    const { code, stderr } = await mm(["check", "injection"], { stdin, env });
    assert.equal(code, 1);
    assert.match(stderr, /add --hook/);
  }
});

Deno.test("a usage error exits 0 in a hook, after reading all of the event", async () => {
  await using scratch = new Scratch();
  const piped = await scratch.shell(
    "set -o pipefail; head -c 2000000 /dev/zero | mm check injection --treshold 1 --hook",
  );
  const own = await scratch.run(["check", "injection", "--treshold", "1"], { stdin, env: { MM_HOOK_ID: "id-1" } });
  for (const { code, stdout, stderr } of [piped, own]) {
    assert.deepEqual([code, stdout], [0, ""]);
    assert.match(stderr, /^mm: not checked: there is no flag --treshold/);
  }
});

Deno.test("a hook's own script gets the usual exit codes", async () => {
  const env = { MM_HOOK_ID: "id-1" };
  assert.equal((await mm(["check", "injection", "--treshold", "1"], { stdin: POISONED, env })).code, 2);
  assert.equal((await mm(["check", "injection", "gone.md"], { stdin, env })).code, 2);
});
