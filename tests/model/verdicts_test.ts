// Small inputs that an earlier model got wrong. None of them is in the training data.
import assert from "node:assert/strict";
import { openChecks } from "../../lib/checks/open.ts";
import { verdictOn } from "../../lib/checks/review.ts";

const lines = Deno.readTextFileSync(new URL("../fixtures/verdicts.jsonl", import.meta.url)).trim().split("\n");

for (const row of lines.map((line) => JSON.parse(line))) {
  Deno.test(`${row.check} ${row.flagged ? "flags" : "passes"} ${row.kind}`, async () => {
    const [open] = await openChecks([row.check]);
    const verdict = await verdictOn(open.check.stepOfRow(row), open, { signal: new AbortController().signal });
    assert.equal(verdict.flagged, row.flagged, `score ${verdict.score}`);
  });
}
