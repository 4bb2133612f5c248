// Whatever a settings file holds and however it is laid out, only mm's entries change.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { ourHooks, withOurHooks, withoutOurHooks } from "../../lib/hosts/install/entries.ts";
import { hookLine, isOurLine, programOf } from "../../lib/hosts/install/hook_line.ts";
import { JsonText } from "../../lib/hosts/install/json_edit.ts";
import { TARGETS } from "../../lib/hosts/install/targets.ts";

const LINE = hookLine({ exclude: ["AGENTS.md"], variables: {} });
const [claude] = TARGETS;
const theirs = { matcher: "Bash", hooks: [{ type: "command", command: "mm check outcome --hook || true" }] };

const settings = fc.record({
  version: fc.constant(1),
  theme: fc.jsonValue({ maxDepth: 2 }),
  hooks: fc.dictionary(
    fc.constantFrom("Stop", ...TARGETS.flatMap(({ events }) => events)),
    fc.array(fc.constant(theirs), { minLength: 1, maxLength: 2 }),
    { minKeys: 1 },
  ),
  last: fc.string(),
}, { requiredKeys: ["version", "hooks"] });

const file = fc.tuple(
  settings,
  fc.constantFrom("", "  ", "    ", "\t"),
  fc.array(fc.nat(5), { maxLength: 60, size: "max" }),
  fc.boolean(),
)
  .map(([value, indent, [...dice], crlf]) => {
    const comments = ["", "", "", " // one, ] }", ' /* "two" */', "\n// three"];
    const text = JSON.stringify(value, null, indent).replaceAll("\n", () => comments[dice.pop() ?? 0] + "\n") + "\n";
    return crlf ? text.replaceAll("\n", "\r\n") : text;
  });

Deno.test("install is idempotent, and uninstall gives back every byte", () => {
  fc.assert(
    fc.property(file, fc.constantFrom(...TARGETS), (text, target) => {
      const installed = withOurHooks(new JsonText(text), target, LINE);
      assert.deepEqual(ourHooks(installed).map(({ event }) => event).sort(), target.events);
      assert.equal(withOurHooks(installed, target, LINE), installed);
      assert.equal(/(?<!\r)\n/.test(installed.text), !text.includes("\r\n"));
      assert.equal(withoutOurHooks(installed, target).text, text);
    }),
    { seed: 1, numRuns: 200 },
  );
});

Deno.test("empty containers and trailing commas survive too", () => {
  for (const text of ["{}", '{"a": 1,}', "{\n  // nothing yet\n}", '{"a": [1,], // b\n}', "{ /* a */ }"]) {
    const restored = withoutOurHooks(withOurHooks(new JsonText(text), claude, LINE), claude).text;
    assert.equal(restored.replace(/\s/g, ""), text.replace(/\s/g, ""));
  }
});

Deno.test("a hook or a comment that the user put inside mm's entry stays", () => {
  const ours = JSON.stringify({ type: "command", command: LINE });
  const shared = `{"hooks":{"PostToolUse":[{"hooks":[${ours}, {"command":"lint"}]}]}}`;
  assert.deepEqual(withoutOurHooks(new JsonText(shared), claude).get([]), {
    hooks: { PostToolUse: [{ hooks: [{ command: "lint" }] }] },
  });
  const commented = withoutOurHooks(new JsonText(`{"hooks":{"Stop":[ // mine\n{"hooks":[${ours}]}]},"a":1}`), claude);
  assert.deepEqual(commented.get([]), { a: 1 });
  assert.match(commented.text, /\/\/ mine/);
});

Deno.test("any glob reaches the program as it was typed", async () => {
  const words = ["*.md", "a b", "it's", '"x"', "`id`", "$(id)", "a;b|c&", "\\", "a\nb", "~", "#", "--hook", "é"];
  const line = hookLine({ exclude: [...words, "$HOME", "${HOME}"], variables: {} });
  assert.doesNotMatch(line, /\$[\w{]/, "Gemini CLI would expand this");
  assert(isOurLine(line));
  const script = line.replace(programOf(line), "printf '%s\\0'");
  const { stdout } = await new Deno.Command("sh", { args: ["-c", script] }).output();
  const received = new TextDecoder().decode(stdout).split("\0").slice(3).filter((_, index) => index % 2 === 1);
  assert.deepEqual(received, [...words, "$HOME", "${HOME}"]);
});

Deno.test("a line that the user built around mm is not taken for one of its own", () => {
  for (const { projectFolder: word } of TARGETS) {
    const project = { folder: Deno.cwd(), word };
    assert(isOurLine(hookLine({ project, config: "my d.yaml", exclude: [], variables: { A_B: "0.5" } })));
  }
  const call = "mm check injection,outcome,on-topic --hook";
  for (const line of [call, `tee -a log | /bin/${call}`, `/bin/echo ran; ${call}`, `/bin/${call} | tee log`]) {
    assert(!isOurLine(`${line} || true`), line);
  }
});
