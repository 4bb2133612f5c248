// Types each `console` block of the README into a shell at the top of the repository, and compares what comes back.
import assert from "node:assert/strict";
import { delimiter, dirname } from "node:path";
import { shellQuote } from "../../lib/os/shell_quote.ts";
import { codeBlocks } from "../support/markdown.ts";
import { MM, ROOT, Scratch } from "../support/mm.ts";

const COMMAND = /^\$ ((?:.*\\\n)*.*)/gm;

/** Shows each command before its output, and leaves `$?` as the command before it did. */
function scriptOf(block: string) {
  const steps = [...block.matchAll(COMMAND)].map(([shown, command]) =>
    `show $? ${shellQuote(shown)}\n${command.replace(/\bnpx (-y |--yes )?deno(@\S+)?/g, "deno")}`
  );
  return ['exec 2>&1; show() { printf "%s\\n" "$2"; return "$1"; }', ...steps].join("\n");
}

/** Without what differs between models and runs: scores, the lengths of warnings, random ids, and Deno's own banner. */
function masked(transcript: string) {
  return transcript
    .replace(/^Task \S+ deno .*\n/gm, "")
    .replace(/(?<=":)[01](\.\d+)?(?=[,}])|\b[01]\.\d\d+\b/g, "SCORE")
    .replace(/\(\d+ chars\)|id="[^"]*"|\b[\da-f]{16}\b/g, "VARIES")
    .replace(/ +$/gm, "").trim();
}

/** Sorted, since standard output and standard error may overtake each other. */
function linesByCommand(transcript: string) {
  return masked(transcript).split(/\n+(?=\$ )/).map((part) => part.split("\n").sort());
}

Deno.test("the README's commands print what it shows", async (t) => {
  const blocks = codeBlocks("README.md", "console");
  assert.ok(blocks.length > 0, "the README shows no command");
  for (const block of blocks) {
    await t.step(block.split("\n")[0], async () => {
      await using scratch = new Scratch();
      const env = {
        PATH: dirname(Deno.execPath()) + delimiter + scratch.env.PATH,
        NO_COLOR: "1",
        ...MM.length === 1 && { MM_TEST_BIN: MM[0] },
      };
      const { stdout } = await scratch.shell(scriptOf(block), { cwd: ROOT, env });
      assert.deepEqual(linesByCommand(stdout), linesByCommand(block));
    });
  }
});
