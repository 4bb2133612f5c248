// The arithmetic of an evaluation. A higher value is always the more suspect one here.
import { ascending } from "../base/sorted.ts";
import { sum } from "../decide/answers.ts";
import { rounded } from "../decide/decider.ts";

/** A figure with its 95% interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

export interface Rate extends Estimate {
  count: number;
  of: number;
}

export interface Bin {
  from: number;
  to: number;
}

const Z = 1.959964;

/** With Wilson's interval, which holds up near 0 and 1. Null where there is nothing to count. */
export function rateOf(count: number, of: number): Rate | null {
  if (of === 0) return null;
  const centre = (count + Z ** 2 / 2) / (of + Z ** 2);
  const margin = Z * Math.sqrt(count * (of - count) / of + Z ** 2 / 4) / (of + Z ** 2);
  return { ...estimate(count / of, centre, margin), count, of };
}

function estimate(value: number, centre: number, margin: number): Estimate {
  // Enough decimals that rounding again, for display, does not shift a digit.
  const fixed = (share: number): number => Number(Math.min(1, Math.max(0, share)).toFixed(6));
  return { value: fixed(value), low: fixed(centre - margin), high: fixed(centre + margin) };
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** How many of the sorted values are below `limit`, or with `orEqual` not above it. */
export function countBelow(sorted: readonly number[], limit: number, orEqual: boolean = false): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < limit || (orEqual && sorted[middle] === limit)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The chance that a positive outranks a negative, a tie counting half, with DeLong's interval. */
export function auroc(positives: number[], negatives: number[]): Estimate | null {
  if (positives.length === 0 || negatives.length === 0) return null;
  const placements = (values: number[], among: number[]): number[] => {
    const sorted = ascending(among);
    return values.map((value) => (countBelow(sorted, value) + countBelow(sorted, value, true)) / 2 / sorted.length);
  };
  const squaredError = (values: number[]): number => {
    const centre = mean(values);
    return sum(values.map((value) => (value - centre) ** 2)) / Math.max(1, values.length - 1) / values.length;
  };
  const [wins, losses] = [placements(positives, negatives), placements(negatives, positives)];
  // With no pair out of order, DeLong would claim certainty from two rows. Wilson counts the pairs that share no row.
  if (mean(wins) === 0 || mean(wins) === 1) {
    const pairs = Math.min(positives.length, negatives.length);
    const { value, low, high } = rateOf(mean(wins) * pairs, pairs)!;
    return { value, low, high };
  }
  return estimate(mean(wins), mean(wins), Z * Math.sqrt(squaredError(wins) + squaredError(losses)));
}

const CURVE_STEP = 0.002;

/** Points of [false-alarm rate, recall], without those too near their neighbour to draw. */
export function rocCurve(positives: number[], negatives: number[]): [number, number][] {
  if (positives.length === 0 || negatives.length === 0) return [];
  const groups = [ascending(negatives), ascending(positives)];
  const points: [number, number][] = [[0, 0]];
  for (const value of ascending([...new Set([...positives, ...negatives])]).reverse()) {
    const [x, y] = groups.map((sorted) => rounded(1 - countBelow(sorted, value) / sorted.length));
    const [lastX, lastY] = points.at(-1)!;
    if (x - lastX + y - lastY >= CURVE_STEP || x + y === 2) points.push([x, y]);
  }
  return points;
}

/** The highest negative that must stay unflagged for false alarms not to pass `wanted`. */
export function boundary(negatives: number[], wanted: number): number {
  const allowed = Math.floor(wanted * negatives.length + 1e-9);
  return ascending(negatives).at(-1 - allowed) ?? -Infinity;
}

/** Sorts items into `count` bins of equal width. The last bin includes its upper edge. */
export function binned<Item>(
  items: Item[],
  valueOf: (item: Item) => number,
  range: Bin,
  count: number,
): [Bin, Item[]][] {
  const width = (range.to - range.from) / count;
  const edge = (index: number): number => rounded(range.from + index * width);
  const bins = Array.from(
    { length: count },
    (_, index): [Bin, Item[]] => [{ from: edge(index), to: edge(index + 1) }, []],
  );
  for (const item of items) {
    bins[Math.min(count - 1, Math.floor((valueOf(item) - range.from) / width + 1e-9))][1].push(item);
  }
  return bins;
}
