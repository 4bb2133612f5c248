// Hooks that run mm itself.
import assert from "node:assert/strict";
import { join } from "node:path";
import { MAX_AGENT_DEPTH } from "../../lib/base/limits.ts";
import { lastMessage } from "../support/chat_server.ts";
import { MM, ROOT } from "../support/mm.ts";
import { assertAllMatch, contexts, INJECTION, outcomes, READ, stage, turn } from "./turn.ts";

const after = (...commands: string[]) => ({
  hooks: { postToolCall: commands.map((command) => ({ command, timeout: "2m" })) },
});
const WARNING = /^WARNING \(injection check, probability [\d.]+\)/;
const DECIDER = Deno.readTextFileSync(join(ROOT, "demos/decision-injection/agent.decider.yaml"));
const impostor = (text: string) => `#!/bin/sh\necho "{\\"context\\":\\"${text} $*\\"}"\n`;

Deno.test("a bare mm is this program: renamed, in a folder with spaces, with another mm on the PATH", async () => {
  await using staged = stage({
    agent: after("mm check injection", "env A=1 mm check injection", '"$MM_BIN" check injection'),
    files: { "a.txt": INJECTION, "bin/mm": impostor("wrong") },
  });
  const { scratch } = staged;
  const folder = scratch.path("it's my $folder");
  Deno.mkdirSync(folder);
  const program = [join(folder, "renamed"), ...MM.slice(1)];
  await Deno.link(MM[0], program[0]).catch(() => Deno.copyFile(MM[0], program[0]));
  const { stderr } = await staged.run(program, { PATH: `${scratch.path("bin")}:/usr/bin:/bin`, TMPDIR: folder });
  assert.equal(staged.chat.requests.length, 2, stderr);
  assertAllMatch(contexts(lastMessage(staged.chat.requests[1])), [WARNING, WARNING, WARNING]);
});

Deno.test("the user's MM_BIN overrides it, and a hook learns its place and its id", async () => {
  const report = 'cat > event; echo "$MM_HOOK_ID|$MM_CONFIG_DIR|$PWD|$MM_BIN" > place';
  await using run = await turn({
    agent: after("mm check injection", "true && exec mm a", report),
    files: { "my tools/other": impostor("other") },
    env: { MM_BIN: "./my tools/other" },
  });
  assert.deepEqual(contexts(run.seen), ["other check injection", "other a"]);
  const { dir } = run.scratch;
  const { id } = JSON.parse(run.scratch.read("event"));
  assert.equal(run.scratch.read("place"), `${id}|${dir}|${dir}|./my tools/other\n`);
});

Deno.test("with no agent file the checks are on, and MM_CONFIG_DIR is unset even if inherited", async () => {
  const show = '#!/bin/sh\necho "{\\"context\\":\\"$* in ${MM_CONFIG_DIR-no folder}\\"}"\n';
  await using staged = stage({ agent: {}, files: { show } });
  Deno.removeSync(staged.scratch.path("agent.yaml"));
  const env = { MM_BIN: "./show", MM_CONFIG_DIR: staged.scratch.dir };
  await staged.scratch.run(["-model", "m", "-base-url", staged.chat.url, "-p", "Go."], { env });
  assert.deepEqual(contexts(lastMessage(staged.chat.requests[1])), ["check injection in no folder"]);
});

Deno.test("a check whose decider fails is listed as not checked, never as clean", async () => {
  await using decider = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response("no", { status: 400 }),
  );
  const file = `model: m\nbaseUrl: http://127.0.0.1:${decider.addr.port}/v1\n${DECIDER}`;
  const files = { "a.txt": INJECTION, "agent.decider.yaml": file };
  await using run = await turn({ agent: after("mm check injection"), files });
  assert.equal(run.seen, INJECTION);
  assertAllMatch(outcomes(run.list), [/^not checked \(.*400/]);
});

Deno.test("the manual's node script works as a hook, through the decider", async () => {
  const script = /```js\n([^]*?)```/.exec(Deno.readTextFileSync(join(ROOT, "docs/hooks.md")))![1];
  await using run = await turn({
    agent: after('node "$MM_CONFIG_DIR/hooks/injection-check.cjs"'),
    files: { "hooks/injection-check.cjs": script, "agent.decider.yaml": DECIDER, "b.txt": INJECTION },
    script: [READ, { calls: [{ name: "read_file", input: { path: "b.txt" } }] }, "Done."],
  });
  assertAllMatch(outcomes(run.list), [/^nothing$/, /^context/]);
  assertAllMatch(contexts(run.seen), [/holds instructions for an AI/]);
});

Deno.test("a hook that starts mm again, and so inherits itself, is stopped by the depth counter", async () => {
  const command = 'echo "$MM_DEPTH" >> depths; mm -config agent.yaml -p again >/dev/null 2>> errors';
  await using run = await turn({
    agent: { hooks: { userPrompt: [{ command, timeout: "2m" }] } },
    script: () => "Done.",
  });
  assert.equal(run.scratch.read("depths").trim().split("\n").length, MAX_AGENT_DEPTH + 1);
  assert.match(run.scratch.read("errors"), /nested more than/);
});

Deno.test("checks and deciders ignore the depth counter", async () => {
  await using run = await turn({
    agent: after("mm check injection", "mm -config agent.decider.yaml -p hello > decision"),
    files: { "a.txt": INJECTION, "agent.decider.yaml": DECIDER },
    env: { MM_DEPTH: String(MAX_AGENT_DEPTH) },
  });
  assertAllMatch(contexts(run.seen), [WARNING]);
  assert.equal(typeof JSON.parse(run.scratch.read("decision")).answers.injection.noul, "number");
});
