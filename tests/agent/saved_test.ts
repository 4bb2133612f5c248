import assert from "node:assert/strict";
import { join } from "node:path";
import { ConversationWriter } from "../../lib/agent/conversation_file.ts";
import { AgentScratch, call } from "../support/agent_run.ts";
import { jsonLines, Scratch } from "../support/mm.ts";

const counting = (_: unknown, n: number) => `Answer ${n}`;
const historyOf = (mm: AgentScratch) => mm.requests.at(-1)!.messages.slice(1).map(({ content }) => content);

function savedFiles(mm: Scratch) {
  const folder = join(mm.env.XDG_STATE_HOME, "mm/conversations");
  return [...Deno.readDirSync(folder)].map(({ name }) => join(folder, name));
}

Deno.test("-continue takes this folder's latest conversation, and -resume any by its id", async () => {
  await using mm = new AgentScratch(counting, {}, { "other/x": "" });
  assert.match((await mm.ask("zero", ["-continue"])).stderr, /no saved conversation in this folder/);
  const [{ id }] = jsonLines((await mm.ask("one", ["-json"])).stdout);
  await mm.ask("two");
  await mm.run(["-config", "../agent.yaml", "-p", "elsewhere"], { cwd: "other" });
  await mm.ask("three", ["-continue"]);
  assert.deepEqual(historyOf(mm), ["two", "Answer 1", "three"]);
  await mm.ask("four", ["-resume", id.slice(0, 8)]);
  assert.deepEqual(historyOf(mm), ["one", "Answer 0", "four"]);
  assert.match((await mm.ask("five", ["-resume", "../x"])).stderr, new RegExp(`no saved conversation.*${id}`, "s"));
});

Deno.test("the file is versioned, the owner's alone, and holds no key; nor do the events", async () => {
  await using mm = new AgentScratch([call("bash", { command: "cat key" }), "Done"], { apiKeyEnv: "MINE" }, {
    key: "sk-very-secret",
  });
  const { stdout } = await mm.ask("go", ["-yes", "-json"], { env: { MINE: "sk-very-secret" } });
  const [path] = savedFiles(mm);
  assert.deepEqual([path, join(path, "..")].map((path) => Deno.statSync(path).mode! & 0o777), [0o600, 0o700]);
  assert.equal(jsonLines(mm.read(path))[0].version, 1);
  for (const text of [mm.read(path), stdout]) assert.ok(text.includes("[key]") && !text.includes("sk-very-secret"));
});

Deno.test("a kill in mid-write costs that line alone, at this resume and the next", async () => {
  await using mm = new AgentScratch(counting);
  await mm.ask("one");
  const [path] = savedFiles(mm);
  Deno.truncateSync(path, Deno.statSync(path).size - 20);
  assert.match((await mm.ask("two", ["-continue"])).stderr, /left out 1 damaged line/);
  await mm.ask("three", ["-continue"]);
  assert.deepEqual(historyOf(mm), ["one\n\ntwo", "Answer 1", "three"]);

  mm.write({ [path]: mm.read(path).replace('"version":1', '"version":2') });
  assert.match((await mm.ask("four", ["-continue"])).stderr, /saved by a newer mm/);
});

Deno.test("a home that cannot be written costs one notice, and not the answer", async () => {
  await using mm = new AgentScratch(counting, {}, { "file": "" });
  const { code, stdout, stderr } = await mm.ask("go", [], { env: { XDG_STATE_HOME: mm.path("file") } });
  assert.deepEqual([code, stdout], [0, "Answer 0\n"]);
  assert.match(stderr, /^mm: this conversation is not being saved: .*\n$/);
});

Deno.test("when the disk fills, no half line is left and the answer still comes", async () => {
  await using mm = new AgentScratch(["x".repeat(3_000_000)]);
  const { stdout, stderr } = await mm.shell("trap '' XFSZ; (ulimit -f 2000; mm -config agent.yaml -p go) | wc -c");
  assert.equal(stdout.trim(), "3000001");
  assert.match(stderr, /not being saved/);
  assert.deepEqual(jsonLines(mm.read(savedFiles(mm)[0])).map(({ type }) => type), ["conversation", "message"]);
});

Deno.test("what could not be written is written once it can be", async () => {
  await using scratch = new Scratch({ "folder": "" });
  const warnings: string[] = [];
  const writer = new ConversationWriter(
    scratch.path("folder/c"),
    undefined,
    (text) => text,
    (w) => warnings.push(w),
  );
  const say = (content: string) => writer.append({ type: "message", message: { role: "user", content } });
  ["one", "two"].forEach(say);
  Deno.removeSync(scratch.path("folder"));
  say("three");
  assert.deepEqual(jsonLines(scratch.read("folder/c")).map(({ message }) => message.content), ["one", "two", "three"]);
  assert.equal(warnings.length, 1);
});

Deno.test("a key stays out of the list and of errors, and one that spells the folder does not hide the conversation", async () => {
  const hooks = {
    sessionStart: [{ command: "echo rejected $MINE >&2; exit 1" }],
    userPrompt: [{ command: `grep -q leak && echo '{"block":"'$MINE'"}' || true` }],
  };
  await using mm = new AgentScratch(counting, { apiKeyEnv: "MINE", hooks, displayHooks: true });
  const env = { MINE: "sk-very-secret", DB_PASSWORD: mm.dir.slice(-12) };
  const { stdout, stderr } = await mm.ask("leak", ["-json"], { env });
  assert.match(stderr, /failed \(exit code 1: rejected \[key\]\)[^]*blocked this prompt: \[key\]/);
  assert.doesNotMatch(stdout + stderr, /sk-very-secret/);
  await mm.ask("one", [], { env });
  assert.equal((await mm.ask("two", ["-continue"], { env })).stdout, "Answer 1\n");
});

Deno.test("a second -continue goes on in a copy, and the first keeps its own turn whole", async () => {
  const second = `"$MM_BIN" -config agent.yaml -continue -json -p second > events`;
  const hooks = { preToolCall: [{ command: second, timeout: "2m" }] };
  await using mm = new AgentScratch(
    ["Zero", call("list_files", { glob: "*.yaml" }), "Second", "First", "Done", "Done"],
    { hooks },
  );
  const [{ id }] = jsonLines((await mm.ask("zero", ["-json"])).stdout);
  await mm.ask("first", ["-continue"]);
  const copy = jsonLines(mm.read("events")).find(({ type }) => type === "session").id;
  await mm.ask("more", ["-resume", id]);
  assert.deepEqual(historyOf(mm).filter(Boolean), ["zero", "Zero", "first", "agent.yaml", "First", "more"]);
  await mm.ask("more", ["-resume", copy]);
  assert.match(historyOf(mm).filter(Boolean).join("|"), /^zero\|Zero\|first\|.*still running.*\|second\|Second\|more$/);
  assert.deepEqual([savedFiles(mm).length, [...Deno.readDirSync(join(mm.env.XDG_STATE_HOME, "mm/open"))]], [2, []]);
});
