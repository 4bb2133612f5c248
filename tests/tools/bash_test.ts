import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { MAX_TOOL_OUTPUT_LENGTH } from "../../lib/base/limits.ts";
import { assertEnded, isRunning, pidsIn, until } from "../support/processes.ts";
import { toolbox } from "./toolbox.ts";

Deno.test("bash keeps the order of both streams, has no input, and appends a code that is not 0", async () => {
  await using box = await toolbox({ answer: true, env: { GIVEN: "a", HOME: undefined } });
  assert.deepEqual(await box.call("bash", { command: 'cat; echo "$GIVEN$HOME"; echo b >&2; echo c' }), {
    output: "a\nb\nc\n",
    isError: false,
    exitCode: 0,
  });
  assert.deepEqual(await box.call("bash", { command: "printf no; exit 3" }), {
    output: "no\n[exit code: 3]",
    isError: true,
    exitCode: 3,
  });
  assert.match(await box.output("bash", { command: "if" }), /syntax error[^]*exit code: 2/);
});

Deno.test("long output keeps its start and end, and the whole waits in a file until the session ends", async () => {
  await using box = await toolbox({ answer: true });
  const output = await box.output("bash", { command: "seq 100000; exit 1" });
  assert.ok(output.length <= MAX_TOOL_OUTPUT_LENGTH);
  assert.match(output, /^1\n2\n[^]*\n100000\n\[exit code: 1\]$/);
  const file = /is in (\S+);/.exec(output)![1];
  assert.equal(Deno.readTextFileSync(file), Array.from({ length: 100_000 }, (_, index) => `${index + 1}\n`).join(""));
  await box.registry.close();
  await until(() => !existsSync(file), "the file is gone");
});

Deno.test("a command that takes too long is killed with all that it started", async () => {
  await using box = await toolbox({ answer: true });
  const command = "trap '' TERM; sleep 600 & echo $! $$ > pids; echo begun; wait";
  const { output, exitCode } = await box.call("bash", { command, timeout: 2 });
  assert.equal(output, "begun\n[timed out after 2s and was killed]");
  assert.equal(exitCode, undefined);
  await assertEnded(box.scratch.path("pids"), 2);
});

Deno.test("stopping the turn ends the command", async () => {
  await using box = await toolbox({ answer: true });
  const stop = new AbortController();
  const call = box.call("bash", { command: "sleep 600 & echo $! > pids; wait" }, stop.signal);
  await pidsIn(box.scratch.path("pids"));
  stop.abort();
  await assert.rejects(call, { name: "AbortError" });
  await assertEnded(box.scratch.path("pids"));
});

Deno.test("a background job does not hold up its call, and lives until the session ends", async () => {
  await using box = await toolbox({ answer: true });
  assert.equal(await box.output("bash", { command: "sleep 600 & echo $! > pids; echo started" }), "started\n");
  assert.ok((await pidsIn(box.scratch.path("pids"))).every(isRunning));
  await box.registry.close();
  await assertEnded(box.scratch.path("pids"));
});

Deno.test("an error in the middle of long output is kept, for the model and the checks", async () => {
  await using box = await toolbox({ answer: true });
  const output = await box.output("bash", { command: "seq 9000; echo ERROR: upload failed; seq 9000" });
  assert.match(output, /left out here.*\n\[Among them:\]\nERROR: upload failed\n\[…\]\n[\d\n]+$/);
});

Deno.test("a command's input is no pipe, which ripgrep would search in place of the folder", async () => {
  await using box = await toolbox({ answer: true });
  assert.equal(await box.output("bash", { command: "test -c /dev/stdin && echo device" }), "device\n");
});
