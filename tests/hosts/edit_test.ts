// Whatever a settings file holds and however it is laid out, only mm's entries change.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { isOurLine, programOf } from "../../lib/hosts/install/hook_line.ts";
import { JsonText } from "../../lib/hosts/install/json_edit.ts";
import { INSTALLABLE, targetOf, wantedHooks } from "../../lib/hosts/install/wanted.ts";
import { CHECKS, COMMANDS } from "../../lib/cli/commands.ts";

const PLACES = await Promise.all(INSTALLABLE.map(async (host) => ({ host, target: await targetOf(host) })));
const JSON_PLACES = PLACES.filter(({ target }) => target.projectFile.endsWith(".json"));
const placeOf = (name: string) => PLACES.find(({ host }) => host.name === name);
const hooksFor = ({ host, target }, checks = {}, options = {}) =>
  wantedHooks(host, target, { checks: CHECKS, exclude: ["AGENTS.md"], ...checks }, { variables: {}, ...options });

const claude = placeOf("claude").target.format;
const HOOKS = hooksFor(placeOf("claude"));
const LINE = HOOKS[0].line;
const without = (text: string) => new JsonText(claude.withoutHooks(text));
const theirs = { matcher: "Bash", hooks: [{ type: "command", command: "mm check outcome --hook || true" }] };

const settings = fc.record({
  version: fc.constant(1),
  theme: fc.jsonValue({ maxDepth: 2 }),
  hooks: fc.dictionary(
    fc.constantFrom("Stop", ...JSON_PLACES.flatMap(({ target }) => target.checkOn.map(({ event }) => event))),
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
    fc.property(file, fc.constantFrom(...JSON_PLACES), fc.boolean(), (text, place, guard) => {
      const { format } = place.target;
      const hooks = hooksFor(place, { guard });
      const listed = (hooks) => hooks.map(({ event, line }) => `${event} ${line}`).sort();
      const installed = format.withHooks(format.withHooks(text, hooksFor(place, { guard: !guard })), hooks);
      assert.deepEqual(listed(format.hooksIn(installed)), listed(hooks));
      assert.equal(format.withHooks(installed, hooks), installed);
      assert.equal(/(?<!\r)\n/.test(installed), !text.includes("\r\n"));
      assert.equal(format.withoutHooks(installed), text);
    }),
    { seed: 1, numRuns: 60 },
  );
});

Deno.test("empty containers and trailing commas survive too", () => {
  for (const text of ["{}", '{"a": 1,}', "{\n  // nothing yet\n}", '{"a": [1,], // b\n}', "{ /* a */ }"]) {
    const restored = claude.withoutHooks(claude.withHooks(text, HOOKS));
    assert.equal(restored.replace(/\s/g, ""), text.replace(/\s/g, ""));
  }
});

Deno.test("a hook or a comment that the user put inside mm's entry stays", () => {
  const ours = JSON.stringify({ type: "command", command: LINE });
  const shared = `{"hooks":{"PostToolUse":[{"hooks":[${ours}, {"command":"lint"}]}]}}`;
  assert.deepEqual(without(shared).get([]), {
    hooks: { PostToolUse: [{ hooks: [{ command: "lint" }] }] },
  });
  const commented = without(`{"hooks":{"Stop":[ // mine\n{"hooks":[${ours}]}]},"a":1}`);
  assert.deepEqual(commented.get([]), { a: 1 });
  assert.match(commented.text, /\/\/ mine/);
});

Deno.test("any glob reaches the program as it was typed", async () => {
  const words = ["*.md", "a b", "it's", '"x"', "`id`", "$(id)", "a;b|c&", "\\", "a\nb", "~", "#", "--hook", "é"];
  const [{ line }] = hooksFor(placeOf("claude"), { exclude: [...words, "$HOME", "${HOME}"] });
  assert.doesNotMatch(line, /\$[\w{]/, "Gemini CLI would expand this");
  assert(isOurLine(line));
  const script = line.replace(programOf(line), "printf '%s\\0'");
  const { stdout } = await new Deno.Command("sh", { args: ["-c", script] }).output();
  const received = new TextDecoder().decode(stdout).split("\0").slice(3).filter((_, index) => index % 2 === 1);
  assert.deepEqual(received, [...words, "$HOME", "${HOME}"]);
});

Deno.test("a line that the user built around mm is not taken for one of its own", () => {
  for (const place of PLACES) {
    const options = { project: { folder: Deno.cwd(), word: place.target.projectFolder }, variables: { A_B: "0.5" } };
    for (const { line } of hooksFor(place, { config: "my d.yaml", guard: true }, options)) {
      assert(isOurLine(line), line);
    }
  }
  for (const line of ["mm guard || true", "/bin/log; /bin/mm guard || true", "/opt/other guard || true"]) {
    assert(!isOurLine(line), line);
  }
  const call = "mm check injection,outcome,on-topic --hook";
  for (const line of [call, `tee -a log | /bin/${call}`, `/bin/echo ran; ${call}`, `/bin/${call} | tee log`]) {
    assert(!isOurLine(`${line} || true`), line);
  }
});

Deno.test("help and completions name every host", () => {
  assert.deepEqual(COMMANDS.hooks.operands[1].toSorted(), INSTALLABLE.map(({ name }) => name));
});
