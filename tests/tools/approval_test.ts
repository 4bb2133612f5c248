import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import * as fc from "fast-check";
import { allowSchema } from "../../lib/config/tool_config.ts";
import { allows } from "../../lib/agent/tools/allow_rules.ts";
import { ToolRegistry } from "../../lib/agent/tools/registry.ts";
import { Scratch } from "../support/mm.ts";
import { NEVER, toolbox } from "./toolbox.ts";

const shellAllows = (rules: string[], value: string) =>
  allows(allowSchema.parse(rules), { name: "bash" }, { kind: "command", value }, "/");

Deno.test("writing and bash are refused without a terminal, and when the user says no", async () => {
  for (const [answer, expected] of [[undefined, /-yes, or add an allow rule/], [false, /did not approve/]] as const) {
    await using box = await toolbox({ answer });
    assert.match(await box.output("write_file", { path: "d/a", content: "x" }), expected);
    assert.match(await box.output("bash", { command: "touch b" }), expected);
    assert.deepEqual([...Deno.readDirSync(box.scratch.dir)], []);
  }
});

Deno.test("a symbolic link does not bring a path inside the working directory", async () => {
  await using box = await toolbox({ files: { "../home/secret": "needle", "../work-2/a": "x" }, allow: ["*"] });
  const { home, dir } = box.scratch;
  Deno.symlinkSync(home, `${dir}/folder`);
  Deno.symlinkSync(`${home}/secret`, `${dir}/file`);
  Deno.symlinkSync(`${home}/new`, `${dir}/dangling`);
  for (const path of ["folder/secret", "file", "../home/secret", "../work-2/a", `${home}/secret`]) {
    assert.match(await box.output("read_file", { path }), /needs approval/, path);
    assert.match(await box.output("edit_file", { path, old_string: "?", new_string: "" }), /needs approval/, path);
  }
  for (const path of ["dangling", "folder/new", "folder/new/deeper"]) {
    assert.match(await box.output("write_file", { path, content: "x" }), /needs approval/, path);
  }
  assert.match(await box.output("list_files", { path: "folder" }), /needs approval/);
  assert.equal(await box.output("search_files", { pattern: "needle" }), "[No matches.]");
  assert.ok(!existsSync(`${home}/new`));
});

Deno.test("a path rule covers its own files only", async () => {
  const allow = ["write_file(src/**/*.ts)", "write_file(notes)", "read_file(../home/*)"];
  await using box = await toolbox({ files: { "../home/a": "x", "../home/d/b": "x", "src/x": "" }, allow });
  Deno.symlinkSync("../README.md", box.scratch.path("src/link.ts"));
  const writes = async (path: string) => !(await box.call("write_file", { path, content: "" })).isError;
  for (const path of ["src/a.ts", "src/d/e/a.ts", "notes/a"]) assert.ok(await writes(path), path);
  for (const path of ["src/a.js", "src/../a.ts", "src/link.ts", "notes2"]) assert.ok(!await writes(path), path);
  assert.equal(await box.output("read_file", { path: "../home/a" }), "x");
  assert.match(await box.output("read_file", { path: "../home/d/b" }), /needs approval/);
});

Deno.test("a shell rule covers a line only if it covers every command in it", () => {
  const rules = ["bash(git status *)", "bash(git log *)", "bash(head *)", "bash(make test)", "bash(make > log)"];
  const allowed = [
    "git status",
    "git log --grep='a; b $(c)' -- \"my file\"",
    "git status && git log -1 2>&1 | head -5",
    "make test 2>/dev/null",
    "make > log",
  ];
  const refused = [
    ...["; id", " && id", " || id", " | id", " & id", "\nid", "\rid", " $(id)", " `id`", ' "$(id)"', " <(id)", " > a"],
    ...[" >> a", " < a", " $X", " ${X:=a}", " \\'; id; \\'", " #'\nid #'", " '", " >/dev/null.txt", " 2>&1x", "x"],
  ].map((tail) => `git status${tail}`).concat("X=1 git status", "make test install", "make", "(git status)", "");
  for (const line of allowed) assert.ok(shellAllows(rules, line), line);
  for (const line of refused) assert.ok(!shellAllows(rules, line), line);
  assert.ok(shellAllows(["bash"], "a $(b) > c"));
});

Deno.test("a rule for any arguments does not cover a credential file", () => {
  for (const line of ["cat .env", "cat a '.e'nv*", "cat ~/.ssh/id_rsa"]) {
    assert.ok(!shellAllows(["bash(cat *)"], line), line);
  }
  assert.ok(shellAllows(["bash(grep *)"], "grep secret .env.example"));
  assert.ok(shellAllows(["bash(cat .env*)"], "cat .env.local"));
});

Deno.test("no line that passes for echo makes the real shell do anything else", async () => {
  const piece = fc.constantFrom(...";&|\n'\"`\\#(){}<>$ ", "&&", "$(", " 2>&1", "echo ", "touch x", " touch x", "x");
  const lines = (await fc.sample(fc.array(piece, { maxLength: 8 }), { seed: 3, numRuns: 4000 }))
    .map((pieces) => `echo ${pieces.join("")}`).filter((line) => shellAllows(["bash(echo *)"], line));
  assert.ok(new Set(lines).size > 50);
  await using scratch = new Scratch();
  await scratch.exec(["bash", "-c", 'for line; do eval "$line"; done', "bash", ...new Set(lines)]);
  assert.deepEqual([...Deno.readDirSync(scratch.dir)], []);
});

Deno.test("an asked agent's rule counts only where its asker has one too", async () => {
  const allow = [["bash(echo *)"], ["bash"]].map((rules) => allowSchema.parse(rules));
  await using scratch = new Scratch();
  const registry = await ToolRegistry.open({ cwd: scratch.dir, permissions: { allow } }, NEVER);
  assert.equal((await registry.call("bash", { command: "echo hi" }, NEVER)).output, "hi\n");
  assert.match((await registry.call("bash", { command: "true" }, NEVER)).output, /needs approval/);
  await registry.close();
});
