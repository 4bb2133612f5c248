// Hook processes that misbehave.
import assert from "node:assert/strict";
import { oddServer } from "../support/mcp_servers.ts";
import { assertEnded, pidsIn } from "../support/processes.ts";
import { assertAllMatch, contexts, outcomes, say, stage, turn } from "./turn.ts";

const after = (...postToolCall: object[]) => ({ hooks: { postToolCall } });
const ODD = [oddServer().command, ...oddServer().args];
const STUBBORN = "trap '' TERM INT; sleep 600 & echo $! $$ >> pids; wait";

Deno.test("a hook need not read a 2 MB event", async () => {
  const content = "x".repeat(2_000_000);
  await using run = await turn({
    agent: {
      contextWindow: 10_000_000,
      ...after({ command: say("unread") }, { command: "wc -c > size" }, { command: "sleep 600", timeout: 0.5 }),
    },
    script: [{ calls: [{ name: "write_file", input: { path: "big", content } }] }, "Done."],
  });
  assert.deepEqual(outcomes(run.list), ["context (6 chars)", "nothing", "timed out"]);
  assert.ok(Number(run.scratch.read("size")) > content.length);
});

Deno.test("a grandchild that holds the pipe neither delays the reply nor outlives the hook", async () => {
  const escapes = Deno.build.os === "linux" ? "setsid" : "";
  await using run = await turn({
    agent: after(
      { command: `sleep 600 & echo $! >> pids; ${say("one")}`, timeout: "10m" },
      { command: `${escapes} sleep 600 & echo $! >> pids; sleep 0.3; ${say("two")}`, timeout: "10m" },
      { command: "sleep 600 >/dev/null 2>&1 & echo $! >> pids" },
    ),
  });
  assert.deepEqual(contexts(run.seen), ["one", "two"]);
  await assertEnded(run.scratch.path("pids"), 3);
});

Deno.test("a hook that ignores SIGTERM is killed at its timeout, and what it said is dropped", async () => {
  await using run = await turn({ agent: after({ command: `${say("early")}; ${STUBBORN}`, timeout: 2 }) });
  assert.deepEqual([run.seen, outcomes(run.list)], ["alpha", ["timed out"]]);
  await assertEnded(run.scratch.path("pids"), 2);
});

Deno.test("a hook that goes wrong adds nothing, and the list says how", async () => {
  const cases: [object, RegExp][] = [
    [{ command: "echo $$ >> pids; exec yes" }, /^failed \(it printed more than 256 KiB\)$/],
    [{ command: "echo $$ >> pids; exec yes >&2", timeout: 2 }, /^timed out$/],
    [{ command: "echo all good" }, /^failed \(not a reply.*all good/],
    [{ command: `echo '{"contxt":"x"}'` }, /^failed \(not a reply/],
    [{ command: `echo '{"context":1}'` }, /^failed \("context" must be text/],
    [{ command: `echo '{"block":"late"}'` }, /^failed \(postToolCall has no action to block/],
    [
      { command: `${say("x")}; printf 'no \\033[2J disk' >&2; exit 3` },
      /^failed \(exit code 3: no \\u\{1b\}\[2J disk\)$/,
    ],
    [{ command: "no-such-program" }, /^failed \(exit code 127: .*not found/],
    [{ command: "kill -9 $$" }, /^failed \(exit code 137/],
    [{ command: "echo 'mm: not checked: it is down' >&2; seq 9999 >&2" }, /^not checked \(it is down\)$/],
  ];
  await using run = await turn({ agent: after(...cases.map(([hook]) => hook)) });
  assert.equal(run.seen, "alpha");
  assertAllMatch(outcomes(run.list), cases.map(([, expected]) => expected));
  await assertEnded(run.scratch.path("pids"), 2);
});

Deno.test("fifty hooks at once all answer, in order", async () => {
  const numbers = Array.from({ length: 50 }, (_, index) => String(index));
  await using run = await turn({ agent: after(...numbers.map((number) => ({ command: say(number) }))) });
  assert.deepEqual(contexts(run.seen), numbers);
});

for (const signal of ["SIGINT", "SIGTERM", "SIGKILL"] as const) {
  Deno.test(`no process of a hook, a command or an MCP server is left after ${signal}`, async () => {
    const server = { command: "sh", args: ["-c", 'sleep 600 & echo $! $$ >> pids; exec "$@"', "sh", ...ODD] };
    await using staged = stage({
      agent: { ...after({ command: STUBBORN, timeout: "10m" }), mcpServers: { server } },
      script: [{ calls: [{ name: "bash", input: { command: "sleep 600 & echo $! >> pids" } }] }],
    });
    const child = staged.spawn();
    await pidsIn(staged.scratch.path("pids"), 5);
    child.kill(signal);
    await child.stdin.close();
    assert.notEqual((await child.output()).code, 0);
    await assertEnded(staged.scratch.path("pids"), 5);
  });
}
