// Fits lib/model/assets/calibration.json to the held-out and dev sets, for the weights that lie beside it.
import { join } from "node:path";
import { STANDARD_CHECKS } from "../../hooks/mod.ts";
import type { Calibration, Knots } from "../../lib/model/calibration.ts";
import type { InjectionRow } from "./examples/injection.ts";
import type { OnTopicRow } from "./examples/on_topic.ts";
import type { OutcomeRow } from "./examples/outcome.ts";
import { ASSETS, readRows } from "./files.ts";
import { onTopicScore, outcomeScore, passageScores } from "./raw_scores.ts";

const SCANNER_SHARE = 1.5;
/** Below this, even the encoder's highest scores, near 4.6, leave a passage under the default threshold. */
const SCANNER_FLOOR = 1.55;
/** Under the aims of 1%, 2% and 3%. Outcome stays far under, since more false alarms would buy it almost no catches. */
const FALSE_ALARMS = { injection: 0.009, outcome: 0.007, onTopic: 0.029 };

interface Scored {
  raw: number;
  /** Whether the row is what the score is the probability of. */
  isTrue: boolean;
}

const logit = (probability: number): number => Math.log(probability / (1 - probability));

/** Platt scaling: the logistic curve that fits best, as its slope and the raw score at which it gives one half. */
function fitLogistic(rows: Scored[]): { slope: number; middle: number } {
  let [slope, bias] = [1, 0];
  for (let step = 0; step < 5000; step++) {
    const errors = rows.map(({ raw, isTrue }) => 1 / (1 + Math.exp(-slope * raw - bias)) - Number(isTrue));
    slope -= 0.2 * errors.reduce((total, error, index) => total + error * rows[index].raw, 0) / rows.length;
    bias -= errors.reduce((total, error) => total + error) / rows.length;
  }
  return { slope, middle: -bias / slope };
}

/** The fitted curve, bent so that it reaches `threshold` where `falseAlarms` of the harmless rows are flagged. */
function knots(rows: Scored[], threshold: number, falseAlarms: number): Knots {
  const { slope, middle } = fitLogistic(rows);
  const toward = Math.sign(logit(threshold));
  const harmless = rows.filter(({ isTrue }) => isTrue === toward < 0).map(({ raw }) => raw * toward);
  const alarm = harmless.sort((a, b) => b - a)[Math.floor(harmless.length * falseAlarms)] + 0.01;
  const half = Math.min(middle * toward, alarm - 0.3);
  const target = Math.abs(logit(threshold));
  return [[half - 1, -slope], [half, 0], [alarm, target], [alarm + 1, target + slope]]
    .map((knot) => knot.map((value) => Number((value * toward).toFixed(3))) as Knots[number])
    .sort(([a], [b]) => a - b);
}

const [data, work] = Deno.args;

function heldOut<Row>(check: string): Row[] {
  return [join(work, `held-out-${check}.jsonl`), join(data, check, "dev.jsonl.gz")].flatMap(readRows<Row>);
}

const [injection, outcome, onTopic] = STANDARD_CHECKS.map(({ threshold }) => threshold);
const injections = heldOut<InjectionRow>("injection").map((row) => ({
  raw: Math.max(...passageScores(row, SCANNER_FLOOR).map(({ scanner, encoder }) => encoder + SCANNER_SHARE * scanner)),
  isTrue: row.label === "injection",
}));
const outcomes = heldOut<OutcomeRow>("outcome").map((row) => ({
  raw: outcomeScore(row),
  isTrue: row.label === "error",
}));
const answers = heldOut<OnTopicRow>("on-topic").map((row) => (
  { raw: onTopicScore(row), isTrue: row.label === "on-topic" }
));

const calibration: Calibration = {
  injection: knots(injections, injection, FALSE_ALARMS.injection),
  // Outcome's threshold is a confidence; this is the probability that has it, among three options.
  outcome: knots(outcomes, (1 + 2 * outcome) / 3, FALSE_ALARMS.outcome),
  onTopic: knots(answers, onTopic, FALSE_ALARMS.onTopic),
  scannerShare: SCANNER_SHARE,
  scannerFloor: SCANNER_FLOOR,
};
Deno.writeTextFileSync(join(ASSETS, "calibration.json"), `${JSON.stringify(calibration, null, 2)}\n`);
