// Summaries of test runs in invented formats. The same words stand under both labels, so only the counts tell.
import type { Random } from "../random.ts";
import type { OutcomeRow } from "./rows.ts";

const NOUNS = ["tests", "checks", "examples", "specs", "cases", "assertions", "scenarios", "suites", "files", "jobs"];
const GOOD = ["passed", "passed", "passing", "ok", "succeeded", "successes", "pass"];
const BAD = ["failed", "failed", "failing", "failures", "failure", "errors", "error", "fail", "errored"];
const IDLE = ["skipped", "pending", "ignored", "warnings", "todo", "xfailed", "excluded", "known failures"];
const RUNNERS = ["npm test", "make test", "./run_tests.sh", "make check", "./smoke.sh", "just test", "bin/test"];

export function testSummary(random: Random): OutcomeRow {
  const failed = random.chance(0.5) ? random.pick([1, 1, 2, 3, 1 + random.below(40)]) : 0;
  const passed = 1 + random.below(random.pick([9, 60, 900]));
  const counts: [string, number][] = [[random.pick(GOOD), passed]];
  if (failed > 0 || random.chance(0.8)) counts.push([random.pick(BAD), failed]);
  if (random.chance(0.3)) counts.push([random.pick(["crashed", "timeouts", "broken"]), 0]);
  if (random.chance(0.4)) counts.push([random.pick(IDLE), random.below(5)]);
  if (random.chance(0.4)) counts.push([random.pick([...NOUNS, "total"]), passed + failed]);

  const link = random.pick(["", "", "", ": ", "=", " "]);
  const parts = random.shuffled(counts).map(([word, count]) => link ? word + link + count : `${count} ${word}`);
  const summary = random.chance(0.1)
    ? `${passed}${random.pick([" of ", "/"])}${passed + failed} ${random.pick(NOUNS)} passed`
    : random.chance(0.15)
    ? JSON.stringify(Object.fromEntries(random.shuffled(counts)))
    : parts.join(random.pick([", ", ", ", "; ", " | ", " / ", "\n"]));
  const before = random.pick(["", "", "Results: ", "Summary: ", "Tests: ", "==== ", "Running tests\n", "Finished\n"]);
  const after = random.pick(["", "", ` in ${random.below(90)}.${random.below(99)}s`, " (2s)", "\nDone."]);
  const label = failed > 0 ? "error" : "success";
  return { command: random.pick(RUNNERS), output: before + summary + after, label, family: "summary" };
}
