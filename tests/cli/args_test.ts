import assert from "node:assert/strict";
import * as fc from "fast-check";
import { UserError } from "../../lib/base/errors.ts";
import { parseCommandLine } from "../../lib/cli/args.ts";
import { COMMANDS, flagsOf, SUBCOMMANDS } from "../../lib/cli/commands.ts";
import { mm, ROOT, Scratch } from "../support/mm.ts";

Deno.test("a flag's value is taken as it is, however the flag is spelled", () => {
  const values = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom("--", "-", "--help", "--- FAIL: TestX", "a=b"),
  );
  fc.assert(
    fc.property(values, fc.constantFrom("-p", "-prompt", "--prompt"), (value, flag) => {
      assert.equal(parseCommandLine([flag, value]).value("prompt"), value);
      assert.equal(parseCommandLine([`${flag}=${value}`]).value("prompt"), value);
    }),
    { seed: 1 },
  );
});

Deno.test("any command line is parsed, or refused with a message", () => {
  const flags = Object.keys(COMMANDS).flatMap((name) => Object.keys(flagsOf(name)).map((flag) => `--${flag}`));
  const word = fc.oneof(
    fc.string(),
    fc.constantFrom(...flags),
    fc.constantFrom(...SUBCOMMANDS, "help", "--", "--__proto__"),
  );
  fc.assert(
    fc.property(fc.array(word, { maxLength: 6 }), (words) => {
      try {
        assert.ok(parseCommandLine(words).command in COMMANDS);
      } catch (error) {
        assert.ok(error instanceof UserError, error);
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});

Deno.test("a slip gets a suggestion", async () => {
  assert.throws(() => parseCommandLine(["chekc", "outcome", "--tee"]), /Did you mean check\?/);
  assert.throws(() => parseCommandLine(["injection", "a.md"]), /Did you mean mm check injection\?/);
  assert.throws(() => parseCommandLine(["-json", "check", "outcome"]), /comes before its flags/);
  assert.throws(() => parseCommandLine(["--", "Say hello"]), /use -p/);
  assert.throws(() => parseCommandLine(["-v"]), /Did you mean --version\?/);
  assert.throws(() => parseCommandLine(["check", "--json=yes"]), /takes no value/);
  assert.throws(() => parseCommandLine(["-config"]), /needs a value/);
  const stderr = "mm: there is no flag --jsno. Did you mean --json?\nSee: mm check --help\n";
  assert.deepEqual(await mm(["check", "outcome", "--jsno"]), { code: 2, stdout: "", stderr });
});

Deno.test("help lists every flag, and its examples use only flags that exist", async () => {
  for (const [name, { examples, flags }] of Object.entries(COMMANDS)) {
    const { code, stdout } = await mm(name === "agent" ? ["-h"] : [name, "--help"]);
    assert.equal(code, 0);
    for (const flag of Object.keys(flags)) assert.ok(stdout.includes(`--${flag}`), flag);
    for (const example of examples) parseCommandLine(/\bmm ([^|<>)]*)/.exec(example)[1].match(/"[^"]*"|\S+/g));
  }
});

Deno.test("the version is the same everywhere", async () => {
  const version = (await mm(["--version"])).stdout.split(" ")[1];
  for (const name of ["deno.json", "package.json"]) {
    assert.equal(JSON.parse(Deno.readTextFileSync(ROOT + name)).version, version);
  }
});

Deno.test("bash completes commands, operands, flags and their values", async () => {
  await using scratch = new Scratch();
  const cases = {
    "ch": "check",
    "check o": "outcome on-topic",
    "check --threshold 1 i": "injection",
    "check outcome --js": "--json --jsonl",
    "hooks install co": "codex copilot",
    "-provider a": "anthropic",
  };
  const complete = 'try() { COMP_WORDS=(mm "$@"); COMP_CWORD=$#; _mm; echo "${COMPREPLY[*]}"; }';
  const script = ['eval "$(mm completions bash)"', complete, ...Object.keys(cases).map((line) => `try ${line}`)];
  assert.deepEqual((await scratch.shell(script.join("\n"))).stdout.trimEnd().split("\n"), Object.values(cases));
});
