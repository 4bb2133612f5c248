// Runs of many test runners, put together from model-written parts, so that one line decides among the same others.
import type { Random } from "../random.ts";
import { fill, PARTS, type Runner } from "./parts.ts";
import type { OutcomeRow } from "./rows.ts";

const SCRIPTS = ["./ci.sh", "make release", "bash scripts/nightly.sh", "just ship"];

/** `failures` are lines in which programs of all kinds report one. */
export function testRun(failures: string[], random: Random): OutcomeRow {
  const runner = random.pick(PARTS.runners);
  const filter = random.chance(0.4) ? ` ${runner.filter}` : "";
  const command = fill(random.pick(runner.commands) + filter, random);
  const row = (label: OutcomeRow["label"], family: string, lines: string[], shownAs = command): OutcomeRow => (
    { command: shownAs, output: [fill(runner.header, random), ...lines].join("\n").trimStart(), label, family }
  );
  const passing = passingLines(runner, random);
  const among = (lines: string[], extra: string): string[] =>
    lines.toSpliced(random.below(lines.length + 1), 0, fill(extra, random));
  const logged = random.draw(PARTS.loggedErrors, 1 + random.below(3))
    .map((line) => random.chance(0.5) ? line : random.pick(PARTS.logPrefixes) + random.pick(failures));
  const logging = logged.reduce(among, passing);
  const summary = (template: string, failed: number): string => {
    const passed = 1 + random.below(random.pick([9, 60, 900]));
    return fill(template, random, { passed, failed, total: passed + failed });
  };
  const passed = summary(runner.passed, 0);

  const kind = random.next();
  if (kind < 0.17) return row("success", "tests-pass", [...passing, passed]);
  if (kind < 0.45) return row("success", "tests-log-errors", [...logging, passed]);
  if (kind < 0.65) {
    const lines = among(random.pick([passing, logging]), runner.failing);
    return row("error", "tests-fail", [...lines, summary(runner.failed, random.pick([1, 1, 2, 13]))]);
  }
  if (kind < 0.78) {
    const stray = random.pick(random.pick([PARTS.strayFailures, failures]));
    const lines = random.chance(0.7) ? [...among(passing, stray), passed] : [...passing, passed, stray];
    return row(
      "error",
      "failure-among-tests",
      lines,
      random.pick(["", "", random.pick(SCRIPTS), `${command}; ./ship.sh`]),
    );
  }
  const none = [fill(random.pick(runner.none), random)];
  if (runner.allowsNone === undefined || random.chance(0.5)) return row("error", "no-test-ran", none);
  const allowed = none.map((text) => text.replace("code 1", "code 0").replace(/^(?:Error: |Run with.*)/gm, ""));
  return row("nothing-found", "no-test-allowed", allowed, `${command} ${runner.allowsNone}`);
}

function passingLines(runner: Runner, random: Random): string[] {
  return Array.from({ length: random.below(random.pick([3, 8, 25])) }, () => fill(runner.passing, random));
}
