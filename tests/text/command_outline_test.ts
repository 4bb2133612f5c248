import assert from "node:assert/strict";
import * as fc from "fast-check";
import { outlineCommand } from "../../lib/text/command_outline.ts";

const outline = (command) => outlineCommand(command).pipelines.map(({ words }) => words.join(" ")).join("; ");

Deno.test("an outline keeps programs and subcommands, and drops paths, messages and here-documents", () => {
  for (
    const [command, expected] of [
      ["cd /srv/app && CI=1 timeout 60 go test ./internal/... -run TestA 2>&1 | tail -20", "go test TestA -run | tail"],
      ['git commit -m "fix: cat | tail; error" && git push', "git commit; git push"],
      ["python3 - <<'EOF' | head\nimport os; os.system('make test')\nEOF\nls -la", "python3 | head; ls"],
      ['/bin/zsh -lc "npx jest --passWithNoTests src/a"', "npx jest --passWithNoTests"],
      ["ls dist 2>/dev/null || echo none # or build", "ls quietly; or echo"],
      ["for f in a b; do\n  node scripts/check.js $f\ndone", "node check.js"],
    ]
  ) assert.equal(outline(command), expected);
});

Deno.test("a command that only shows stored text is told from one that runs something", () => {
  const kinds = {
    none: ["", " "],
    shows: [
      "cat build.log | grep -i error",
      "gh run view 41 --log-failed | tail",
      "git -C app log -3",
      "docker compose logs api",
      "ssh web 'tail /var/log/app.log'",
      "docker exec web cat /tmp/out",
    ],
    runs: [
      "npm test | tail",
      "cat schema.sql | psql",
      "make checks",
      "kubectl rollout status deploy/api",
      "docker exec web pytest",
      "find . -exec php -l {} +",
    ],
    mixed: ["npm test > out.log 2>&1; tail out.log"],
  };
  for (const [kind, commands] of Object.entries(kinds)) {
    for (const command of commands) assert.equal(outlineCommand(command).kind, kind, command);
  }
});

Deno.test("any text has an outline", () => {
  const piece = fc.constantFrom(..."\"'\\\n|;&()`# $", "<<E", "\nE", "sh -c ", "cat", "||");
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60, size: "max" }), (pieces) => {
      assert.ok(outlineCommand(pieces.join("")).pipelines.every(({ words }) => words.length > 0));
    }),
    { seed: 2, numRuns: 500 },
  );
});
