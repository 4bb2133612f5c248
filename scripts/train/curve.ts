// From a check's raw scores on the choose split to the curve that turns them into probabilities.
import type { Knots } from "../../lib/model/calibration.ts";

export interface Scored {
  raw: number;
  /** Whether the row is what the score is the probability of. */
  isTrue: boolean;
  /** Brings the rows to the natural mix; 1 if absent. */
  weight?: number;
}

const NEWTON_STEPS = 50;
/** Keeps the fit finite where the labels can be parted without a mistake. */
const RIDGE = 0.01;
/** In raw log-odds: the bend is spread over at least this much, so that scores just short of the threshold stay graded. */
export const SHORTEST_BEND = 2;

const logit = (probability: number): number => Math.log(probability / (1 - probability));

/** Platt scaling: the logistic curve that fits best, as its slope and the raw score at which it gives one half. */
export function fitLogistic(rows: Scored[]): { slope: number; middle: number } {
  let [slope, bias] = [0, 0];
  for (let step = 0; step < NEWTON_STEPS; step++) {
    let [bySlope, byBias] = [RIDGE * slope, 0];
    let [slopeCurvature, mixedCurvature, biasCurvature] = [RIDGE, 0, RIDGE];
    for (const { raw, isTrue, weight = 1 } of rows) {
      const predicted = 1 / (1 + Math.exp(-slope * raw - bias));
      const [error, spread] = [weight * (predicted - Number(isTrue)), weight * predicted * (1 - predicted)];
      bySlope += error * raw;
      byBias += error;
      slopeCurvature += spread * raw * raw;
      mixedCurvature += spread * raw;
      biasCurvature += spread;
    }
    const determinant = slopeCurvature * biasCurvature - mixedCurvature ** 2;
    slope -= (biasCurvature * bySlope - mixedCurvature * byBias) / determinant;
    bias -= (slopeCurvature * byBias - mixedCurvature * bySlope) / determinant;
  }
  return { slope, middle: -bias / slope };
}

/** The raw score just past which only `rate` of the harmless rows lie. */
export function rawAtRate(harmless: number[], rate: number): number {
  return harmless.toSorted((a, b) => b - a)[Math.floor(harmless.length * rate)] + 0.01;
}

/** The fitted curve on the harmless side, bent towards its end so that it reaches `threshold` at `alarm`. */
export function knots(rows: Scored[], threshold: number, alarm: number): Knots {
  const { slope, middle } = fitLogistic(rows);
  const toward = Math.sign(logit(threshold));
  const [target, end] = [logit(threshold) * toward, alarm * toward];
  const start = Math.min(middle * toward, end - SHORTEST_BEND);
  const atStart = slope * (start - middle * toward);
  return [[start - 1, atStart - slope], [start, atStart], [end, target], [end + 1, target + slope]]
    .map((knot) => knot.map((value) => Number((value * toward).toFixed(3))) as Knots[number])
    .sort(([a], [b]) => a - b);
}
