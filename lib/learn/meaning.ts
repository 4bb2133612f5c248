// Linear discriminant analysis: the nearest label's mean, once the ways in which one label's texts vary are played down.
import { WIDTH } from "../model/encoder.ts";
import { addOuter, dot, solverOf, type Symmetric, symmetricZeros } from "./algebra.ts";
import type { Sample, Scorers } from "./head.ts";

/** With this many examples, their own covariance counts as much as the round one that it is shrunk towards. */
const EVEN_SHRINKAGE_AT = 4000;
/** For examples that are all alike within each label. */
const LEAST_VARIANCE = 1e-5;

/** The samples' products are summed once, so that a fit without some of them costs little more than its solve. */
export function meaningFitter(byLabel: Sample[][]): (heldOut: ReadonlySet<Sample>) => Scorers["meaning"] {
  const samples = byLabel.flat();
  const shrinkage = Math.sqrt(EVEN_SHRINKAGE_AT / samples.length);
  const products = symmetricZeros(WIDTH);
  for (const { vector } of samples) addOuter(products, vector, 1);

  return (heldOut) => {
    const kept = byLabel.map((group) => group.filter((sample) => !heldOut.has(sample)).map(({ vector }) => vector));
    const means = kept.map(meanOf);
    const scatter = products.map((row) => row.slice());
    for (const { vector } of heldOut) addOuter(scatter, vector, -1);
    means.forEach((mean, label) => addOuter(scatter, mean, -kept[label].length));

    const solve = solverOf(shrunk(scatter, shrinkage));
    const centre = meanOf(means);
    return means.map((mean) => {
      const slopes = Float32Array.from(solve(mean.map((value, at) => value - centre[at])));
      return { slopes, offset: -(dot(slopes, mean) + dot(slopes, centre)) / 2 };
    });
  };
}

function meanOf(vectors: Float32Array[]): Float32Array {
  const mean = new Float32Array(WIDTH);
  for (const vector of vectors) for (let at = 0; at < WIDTH; at++) mean[at] += vector[at] / vectors.length;
  return mean;
}

/** Scaled so that its round part is the identity, which keeps the scores of every fit on one scale. */
function shrunk(scatter: Symmetric, shrinkage: number): Symmetric {
  const variance = Math.max(LEAST_VARIANCE, scatter.reduce((trace, row, at) => trace + row[at], 0) / WIDTH);
  scatter.forEach((cells, row) => {
    for (let column = 0; column <= row; column++) cells[column] /= variance * shrinkage;
    cells[row] += 1;
  });
  return scatter;
}
