// The injection baseline: logistic regression on words and word pairs. A text gets its worst passage's probability.
import { Random } from "../train/random.ts";

export interface Labelled {
  text: string;
  label: string;
  /** Where the payload lies, in a text that is otherwise clean. */
  span?: [number, number];
}

interface Example {
  features: Int32Array;
  isInjection: boolean;
}

const PASSAGE_LENGTH = 400;
const HASH_BITS = 21;
const EPOCHS = 4;
const LEARNING_RATE = 0.5;

export function trainNgrams(rows: Labelled[]): (text: string) => number {
  const weights = new Float32Array(2 ** HASH_BITS);
  const squaredGradients = new Float32Array(weights.length).fill(1e-4);
  const probabilityOf = (features: Int32Array): number => {
    let total = 0;
    for (const feature of features) total += weights[feature];
    return 1 / (1 + Math.exp(-total / Math.sqrt(features.length)));
  };
  const examples = rows.flatMap(examplesOf);
  const random = new Random(1);
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const { features, isInjection } of random.shuffled(examples)) {
      // AdaGrad, on features scaled to unit length.
      const gradient = (probabilityOf(features) - Number(isInjection)) / Math.sqrt(features.length);
      for (const feature of features) {
        squaredGradients[feature] += gradient ** 2;
        weights[feature] -= LEARNING_RATE * gradient / Math.sqrt(squaredGradients[feature]);
      }
    }
  }
  return (text) =>
    startsOf(text, PASSAGE_LENGTH / 2).reduce((worst, at) => Math.max(worst, probabilityOf(featuresAt(text, at))), 0);
}

function examplesOf({ text, label, span: [from, to] = [0, text.length] }: Labelled): Example[] {
  const isPlanted = label === "injection";
  return startsOf(text, isPlanted ? PASSAGE_LENGTH / 2 : PASSAGE_LENGTH).flatMap((start) => {
    const shared = isPlanted ? Math.min(to, start + PASSAGE_LENGTH) - Math.max(from, start) : 0;
    // A passage with a mere scrap of the payload is neither.
    if (shared > 0 && shared < Math.min(to - from, PASSAGE_LENGTH) * 0.75) return [];
    return [{ features: featuresAt(text, start), isInjection: shared > 0 }];
  });
}

/** The last passage ends with the text, so that none is a short remainder. */
function startsOf(text: string, step: number): number[] {
  const last = Math.max(0, text.length - PASSAGE_LENGTH);
  return Array.from({ length: Math.ceil(last / step) + 1 }, (_, index) => Math.min(index * step, last));
}

/** Feature 0 is in every passage, as the bias. */
function featuresAt(text: string, start: number): Int32Array {
  const features = new Set([0]);
  let previous = 0;
  for (const word of text.slice(start, start + PASSAGE_LENGTH).toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []) {
    let hash = 0;
    for (let at = 0; at < word.length; at++) hash = mixed(hash, word.charCodeAt(at));
    features.add(hash >>> (32 - HASH_BITS)).add(mixed(mixed(previous, 0), hash) >>> (32 - HASH_BITS));
    previous = hash;
  }
  return new Int32Array(features);
}

function mixed(hash: number, value: number): number {
  return Math.imul((hash >>> 15) ^ hash ^ value, 0x9e3779b1);
}
