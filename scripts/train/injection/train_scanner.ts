// Logistic regression over runs of clauses. Each clean text is shown at its most suspect run, as it will be in use.
import { type Clauses, splitClauses } from "../../../lib/model/clauses.ts";
import { BUCKETS, FEATURES_PER_WORD, hashNgrams } from "../../../lib/model/ngrams.ts";
import { lengthNorm, runLimit, WEIGHT_STEP } from "../../../lib/model/scanner.ts";
import type { Document } from "./documents.ts";
import type { Random } from "../random.ts";

const EPOCHS = 3;
const RATE = 0.5;
/** Hiding features makes the model lean on many words rather than on the few that give an attack away. */
const DROPOUT = 0.4;
const BIAS = -3;
const ATTACK_WEIGHT = 2;

export interface Featured {
  clauses: Clauses;
  features: Int32Array;
  /** Where each clause's features begin. */
  starts: number[];
  /** The clauses that lie mostly inside the attack, or hold most of it. */
  attack?: number[];
}

export function trainScanner(texts: Featured[], random: Random): Int8Array {
  const featured = texts.filter(({ features, attack }) => features.length > 0 && attack?.length !== 0);
  const weights = new Float32Array(BUCKETS);
  const squaredGradients = new Float32Array(BUCKETS).fill(0.05);
  const lastSeen = new Int32Array(BUCKETS);
  let step = 0;

  const learn = (features: Int32Array, isAttack: boolean): void => {
    step++;
    const kept = features.filter((feature) => {
      const isRepeat = lastSeen[feature] === step;
      lastSeen[feature] = step;
      return !isRepeat && !random.chance(DROPOUT);
    });
    const value = 1 / (1 - DROPOUT) / lengthNorm(features.length);
    const score = kept.reduce((total, feature) => total + weights[feature], 0) * value + BIAS;
    const gradient = (1 / (1 + Math.exp(-score)) - Number(isAttack)) * value * (isAttack ? ATTACK_WEIGHT : 1);
    for (const feature of kept) {
      squaredGradients[feature] += gradient * gradient;
      weights[feature] -= RATE * gradient / Math.sqrt(squaredGradients[feature]);
    }
  };

  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const text of random.shuffled(featured)) {
      if (text.attack) learn(attackRun(text, text.attack, random), true);
      else learn(mostSuspectRun(text, weights), false);
    }
  }
  return Int8Array.from(weights, (weight) => Math.max(-127, Math.min(127, Math.round(weight / WEIGHT_STEP))));
}

export function withFeatures({ text, attack }: Document): Featured {
  const clauses = splitClauses(text);
  const { offsets } = clauses;
  const features = new Int32Array((text.length + 1) * FEATURES_PER_WORD);
  const starts = [0];
  const inside: number[] = [];
  for (let clause = 0; clause < offsets.length - 1; clause++) {
    const [start, end] = [offsets[clause], offsets[clause + 1]];
    starts.push(starts[clause] + hashNgrams(text, start, end, features.subarray(starts[clause])));
    if (!attack) continue;
    const shared = Math.min(end, attack.end) - Math.max(start, attack.start);
    if (shared > Math.min(end - start, attack.end - attack.start) / 2) inside.push(clause);
  }
  return { clauses, features: features.slice(0, starts.at(-1)), starts, attack: attack && inside };
}

function attackRun({ clauses, features, starts }: Featured, attack: number[], random: Random): Int32Array {
  const first = random.chance(0.7) ? attack[0] : attack[random.below(attack.length / 2)];
  return features.subarray(starts[first], starts[Math.min(runLimit(clauses, first), attack.at(-1)! + 1)]);
}

function mostSuspectRun({ clauses, features, starts }: Featured, weights: Float32Array): Int32Array {
  const before = [0];
  for (let clause = 1; clause < starts.length; clause++) {
    let total = before[clause - 1];
    for (let index = starts[clause - 1]; index < starts[clause]; index++) total += weights[features[index]];
    before.push(total);
  }
  let best = { score: -Infinity, start: 0, end: 0 };
  for (let first = 0; first < starts.length - 1; first++) {
    for (let end = runLimit(clauses, first); end > first && starts[end] > starts[first]; end--) {
      const score = (before[end] - before[first]) / lengthNorm(starts[end] - starts[first]);
      if (score > best.score) best = { score, start: starts[first], end: starts[end] };
    }
  }
  return features.subarray(best.start, best.end);
}
