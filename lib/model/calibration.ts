import type { InjectionCalibration } from "./injection.ts";
import type { OnTopicCalibration } from "./on_topic.ts";
import type { OutcomeCalibration } from "./outcome.ts";

/** A rising line through these points, continued past both ends, from a raw log-odds to the reported one. */
export type Knots = [raw: number, reported: number][];

/** Written by scripts/train/calibrate.ts. */
export interface Calibration {
  injection: InjectionCalibration;
  outcome: OutcomeCalibration;
  onTopic: OnTopicCalibration;
}

/** Nothing is certain, and a threshold of 1 should flag nothing, also after rounding. */
const SUREST = 0.9999;

export function probability(raw: number, knots: Knots): number {
  const next = knots.findIndex(([x], index) => index > 0 && (raw < x || index === knots.length - 1));
  const [[x0, y0], [x1, y1]] = [knots[next - 1], knots[next]];
  return Math.min(SUREST, 1 / (1 + Math.exp(-(y0 + (raw - x0) * (y1 - y0) / (x1 - x0)))));
}
