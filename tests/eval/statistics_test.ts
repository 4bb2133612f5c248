import assert from "node:assert/strict";
import * as fc from "fast-check";
import { STANDARD_CHECKS } from "../../hooks/mod.ts";
import { buildReport } from "../../lib/eval/report.ts";
import { auroc, rateOf } from "../../lib/eval/statistics.ts";

const score = fc.integer({ min: 0, max: 20 }).map((step) => step / 20);
const scores = fc.array(score, { minLength: 1, maxLength: 30 });

Deno.test("Wilson's interval matches Newcombe's worked examples (Statistics in Medicine, 1998)", () => {
  const intervals = [rateOf(81, 263)!, rateOf(0, 20)!].map(({ low, high }) => `${low.toFixed(4)} ${high.toFixed(4)}`);
  assert.deepEqual(intervals, ["0.2553 0.3662", "0.0000 0.1611"]);
  assert.equal(rateOf(0, 0), null);
});

Deno.test("a few rows that separate perfectly do not prove a perfect AUROC", () => {
  assert.deepEqual(auroc([3, 4, 5], [1, 2]), { value: 1, low: rateOf(2, 2)!.low, high: 1 });
});

Deno.test("AUROC is the share of pairs in the right order", () => {
  fc.assert(
    fc.property(scores, scores, (positives, negatives) => {
      const wins = positives.flatMap((p) => negatives.map((n) => (Math.sign(p - n) + 1) / 2));
      const { value, low, high } = auroc(positives, negatives)!;
      return Math.abs(value - wins.reduce((a, b) => a + b) / wins.length) < 1e-4 && low <= value && value <= high;
    }),
    { seed: 1 },
  );
});

Deno.test("a suggested threshold keeps to the wanted rate, and no other finds more", () => {
  const check = fc.constantFrom(STANDARD_CHECKS[0], STANDARD_CHECKS[2]);
  fc.assert(
    fc.property(scores, scores, score, check, (positives, negatives, rate, check) => {
      const wanted = rate * 0.9;
      const results = [...positives, ...negatives].map((score, line) => ({
        line,
        label: { name: "", shouldFlag: line < positives.length },
        verdict: { check: check.name, score, flagged: false },
      }));
      const [point] =
        buildReport(results, { check, wantedRates: [wanted], file: "", decider: "", threshold: 0 }).thresholds;
      const count = (values: number[], at: number | null) =>
        values.filter((value) => at !== null && (check.flagsLow ? value < at : value >= at)).length;
      const allowed = (at: number | null) => count(negatives, at) <= wanted * negatives.length + 1e-9;
      assert.ok(allowed(point.threshold));
      assert.equal(point.recall!.count, count(positives, point.threshold));
      assert.equal(point.falseAlarms!.count, count(negatives, point.threshold));
      const others = Array.from({ length: 41 }, (_, step) => step / 40).filter(allowed);
      assert.ok(others.every((at) => count(positives, at) <= point.recall!.count));
    }),
    { seed: 1 },
  );
});
