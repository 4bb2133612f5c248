// How much each signal counts: a logistic regression on what the signals said of examples that they had not seen.
import { sum } from "../decide/answers.ts";
import { addOuter, solverOf, symmetricZeros } from "./algebra.ts";
import { mixed, type Signals } from "./head.ts";

export interface Trial {
  signals: Signals[];
  label: number;
}

/** The proportions that most questions end near. Few examples set only the scale, and many the proportions too. */
const USUAL: Signals = [1, 0.5, 0.15, 0];
/** The cost of leaving those proportions, for each signal: one over the square of a plausible departure. */
const STIFFNESS: Signals = [1e-4, 1 / 10 ** 2, 1 / 3 ** 2, 1];
const MOST_STEPS = 20;
const SHORTEST_STRIDE = 1 / 64;
const SETTLED = 1e-3;

/** By Newton's method, with each step halved until it helps. */
export function fitMix(trials: Trial[]): number[] {
  let mix = USUAL.map(() => 0);
  let loss = lossOf(mix, trials);
  for (let count = 0, gain = Infinity; count < MOST_STEPS && gain > SETTLED; count++) {
    const step = newtonStep(mix, trials);
    gain = 0;
    for (let stride = 1; stride >= SHORTEST_STRIDE && gain === 0; stride /= 2) {
      const next = plausible(mix.map((weight, at) => weight - stride * step[at]));
      const nextLoss = lossOf(next, trials);
      if (nextLoss < loss) [mix, loss, gain] = [next, nextLoss, loss - nextLoss];
    }
  }
  return mix;
}

/** Likeness to a label never counts against it, whatever chance suggests. The prior may correct either way. */
function plausible([meaning, words, neighbour, prior]: number[]): number[] {
  return [Math.max(0, meaning), Math.max(0, words), Math.max(0, neighbour), prior];
}

/** After n right answers the next may still be wrong, once in about n + 1 times. So few examples earn a modest scale. */
function targetsOf({ signals, label }: Trial, trials: number): number[] {
  const doubt = 1 / (trials + 1);
  return signals.map((_, other) => doubt / signals.length + (other === label ? 1 - doubt : 0));
}

/** For each signal, the combination of the mix that measures its departure. The first is the scale itself. */
const DEPARTURES = USUAL.map((usual, signal) =>
  Float32Array.from(USUAL, (_, at) => at === signal ? 1 : at === 0 ? -usual : 0)
);

function departuresOf(mix: number[]): number[] {
  return DEPARTURES.map((combination) => sum(mix.map((weight, at) => weight * combination[at])));
}

function lossOf(mix: number[], trials: Trial[]): number {
  const surprises = trials.map((trial) => {
    const probabilities = mixed(trial.signals, mix);
    return -sum(targetsOf(trial, trials.length).map((target, label) => target * Math.log(probabilities[label])));
  });
  return sum(surprises) + sum(departuresOf(mix).map((departure, at) => STIFFNESS[at] * departure ** 2)) / 2;
}

function newtonStep(mix: number[], trials: Trial[]): Float64Array {
  const gradient = mix.map(() => 0);
  const curvature = symmetricZeros(mix.length);
  const add = (direction: Float32Array, slope: number, bend: number): void => {
    for (let at = 0; at < direction.length; at++) gradient[at] += slope * direction[at];
    addOuter(curvature, direction, bend);
  };
  departuresOf(mix).forEach((departure, at) => add(DEPARTURES[at], STIFFNESS[at] * departure, STIFFNESS[at]));

  const centred = new Float32Array(mix.length);
  for (const trial of trials) {
    const probabilities = mixed(trial.signals, mix);
    const expected = mix.map((_, at) => sum(trial.signals.map((signals, label) => probabilities[label] * signals[at])));
    targetsOf(trial, trials.length).forEach((target, label) => {
      for (let at = 0; at < centred.length; at++) centred[at] = trial.signals[label][at] - expected[at];
      add(centred, -target, probabilities[label]);
    });
  }
  return solverOf(curvature)(gradient);
}
