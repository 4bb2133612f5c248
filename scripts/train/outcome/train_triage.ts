// Logistic regression for the outcome check's first stage. Only whole outputs have labels, so the line model learns from
// each output's worst line, and the context from what that line leaves unexplained.
import {
  type Features,
  ngramShare,
  NO_LINE,
  TRIAGE_BUCKETS,
  TRIAGE_STEP,
  triageFeatures,
  weigh,
} from "../../../lib/model/triage.ts";
import { type CommandOutline, outlineCommand } from "../../../lib/text/command_outline.ts";
import { digestOutput } from "../../../lib/text/output_digest.ts";
import type { OutputLine } from "../../../lib/text/output_lines.ts";
import type { Outcome, OutcomeRow } from "./rows.ts";
import type { Random } from "../random.ts";

const EPOCHS = 4;
const RATE = 0.3;
/** Hiding n-grams makes the model lean on many words rather than on the few that one tool prints. */
const DROPOUT = 0.3;
/** A failure's other report-like lines are learned too, at this weight, so that they rank next. */
const RUNNER_UP_WEIGHT = 0.3;
const CONTEXT_WEIGHT = 0.3;

/** A row as the check would hand it to the model. */
export interface Digested {
  command: CommandOutline;
  lines: OutputLine[];
  label: Outcome;
}

/** Most outputs come many times, under different commands. */
const linesOf = new Map<string, OutputLine[]>();

export function digested({ command, output, label }: OutcomeRow): Digested {
  if (!linesOf.has(output)) linesOf.set(output, digestOutput(output).lines);
  return { command: outlineCommand(command), lines: linesOf.get(output)!, label };
}

export function trainTriage(results: Digested[], random: Random): Int8Array {
  const examples = results.map(({ command, lines, label }) => (
    { ...triageFeatures(command, lines), label, likeness: lines.map((line) => line.likeness) }
  ));
  const weights = new Float32Array(TRIAGE_BUCKETS);
  const squaredGradients = new Float32Array(TRIAGE_BUCKETS).fill(0.05);

  const step = (bucket: number, gradient: number): void => {
    squaredGradients[bucket] += gradient * gradient;
    weights[bucket] -= RATE * gradient / Math.sqrt(squaredGradients[bucket]);
  };
  const learn = (all: Features[], offset: number, isTrue: boolean, weight: number): void => {
    const kept = all.map(({ facts, ngrams }) => ({
      facts,
      ngrams: ngrams.filter(() => !random.chance(DROPOUT)),
      share: ngramShare(ngrams.length) / (1 - DROPOUT),
    }));
    const sum = (buckets: number[]): number => buckets.reduce((total, bucket) => total + weights[bucket], 0);
    const score = kept.reduce((total, { facts, ngrams, share }) => total + sum(facts) + share * sum(ngrams), offset);
    const gradient = weight * (1 / (1 + Math.exp(-score)) - Number(isTrue));
    for (const { facts, ngrams, share } of kept) {
      for (const bucket of facts) step(bucket, gradient);
      for (const bucket of ngrams) step(bucket, gradient * share);
    }
  };

  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const { lines, context, emptiness, label, likeness } of random.shuffled(examples)) {
      const isError = label === "error";
      if (!isError) learn(emptiness, 0, label === "nothing-found", 1);
      if (lines.length === 0) continue;
      const scores = lines.map((line) => weigh(weights, line));
      // Until the weights know better, a failure is blamed on a line that looks like one.
      const blame = scores.map((score, index) => score + (isError ? likeness[index] * 2 / (1 + epoch) : 0));
      const [worst, ...others] = [...blame.keys()].sort((a, b) => blame[b] - blame[a]);
      learn([lines[worst]], 0, isError, 1);
      const alike = others.filter((index) => !isError || likeness[index] === 2);
      if (alike.length > 0) learn([lines[random.pick(alike)]], 0, isError, RUNNER_UP_WEIGHT);
      if (epoch > 0) learn(context, Math.max(NO_LINE, ...scores), isError, CONTEXT_WEIGHT);
    }
  }
  return Int8Array.from(weights, (weight) => Math.max(-127, Math.min(127, Math.round(weight / TRIAGE_STEP))));
}
