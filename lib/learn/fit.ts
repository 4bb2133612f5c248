// From embedded examples to a head, calibrated by cross-validation.
import { ascending, quantile } from "../base/sorted.ts";
import { PASS_TOKENS } from "../model/embedding.ts";
import { type Head, likenessOf, probabilitiesFrom, type Sample, type Scorers, signalsOf } from "./head.ts";
import { meaningFitter } from "./meaning.ts";
import { fitMix, type Trial } from "./mix.ts";
import { fitWords } from "./words.ts";

export const FOLDS = 10;
/** Every answer is compared with each of these. */
const MOST_NEIGHBOURS = 1000;
/** The share of the examples that may be less familiar than fully so, and longer than a whole text. */
const OUTLIERS = 0.05;
/** Examples that all follow one template must not make a paraphrase foreign, nor scattered ones everything familiar. */
const FAMILIAR = { least: 0.3, most: 0.5 };
const WHOLE_TOKENS_AT_LEAST = 40;
const PART_TOKENS_AT_LEAST = 8;

export interface Fitted {
  head: Head;
  /** For each example, the probabilities from a fit that had not seen it. */
  heldOut: number[][];
}

/** `descriptions` are learned from like examples, but never tested on. */
export function fitHead(labels: string[], examples: Sample[], descriptions: Sample[]): Fitted {
  const withLabel = (samples: Sample[]): Sample[][] =>
    labels.map((_, at) => samples.filter(({ label }) => label === at));
  const fitWithout = scorersFitter(withLabel([...descriptions, ...examples]));
  const grouped = withLabel(examples);
  const priors = grouped.map(({ length }) => Math.log(length / examples.length));

  // Dealt out in the order of their labels, so that each fold has its share of each.
  const folds = Map.groupBy(grouped.flat(), (_, index) => index % FOLDS);
  const trialOf = new Map<Sample, Trial>();
  for (const fold of folds.values()) {
    const scorers = fitWithout(new Set(fold));
    for (const sample of fold) {
      trialOf.set(sample, { signals: signalsOf(sample, scorers, priors), label: sample.label });
    }
  }

  const trials = examples.map((example) => trialOf.get(example)!);
  const likeness = quantileOf(trials.map(({ signals }) => likenessOf(signals)), OUTLIERS);
  const lengths = examples.map(({ tokens }) => tokens.length);
  const head = {
    labels,
    ...fitWithout(new Set()),
    priors,
    mix: fitMix(trials),
    familiar: within(likeness, FAMILIAR.least, FAMILIAR.most),
    wholeTokens: Math.max(WHOLE_TOKENS_AT_LEAST, quantileOf(lengths, 1 - OUTLIERS)),
    shortestPart: within(quantileOf(lengths, 0.5), PART_TOKENS_AT_LEAST, PASS_TOKENS) / 2,
  };
  return { head, heldOut: trials.map(({ signals }) => probabilitiesFrom(signals, head)) };
}

function scorersFitter(byLabel: Sample[][]): (heldOut: ReadonlySet<Sample>) => Scorers {
  const fitMeaning = meaningFitter(byLabel);
  return (heldOut) => {
    const kept = byLabel.map((group) => group.filter((sample) => !heldOut.has(sample)));
    const neighbours = kept.map((group) => spreadOver(group, Math.ceil(MOST_NEIGHBOURS / kept.length)));
    return {
      meaning: fitMeaning(heldOut),
      words: fitWords(kept),
      neighbours: neighbours.map((group) => group.map(({ vector }) => vector)),
    };
  };
}

/** From all through the list, since a file is often sorted by subject or by date. */
function spreadOver<Item>(items: Item[], most: number): Item[] {
  const count = Math.min(items.length, most);
  return Array.from({ length: count }, (_, index) => items[Math.floor(index * items.length / count)]);
}

function within(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}

function quantileOf(values: number[], share: number): number {
  return quantile(ascending(values), share);
}
