// Questions, answers and the Decider interface, in System One's vocabulary.

/** A string, a JSON object or a JSON array. */
export type Content = string | Record<string, unknown> | unknown[];

/** A file's path, or rows with a text and a label. They are for the built-in model, and never go to a server. */
export type Examples = string | Record<string, unknown>[];

export type Question =
  & { instructions?: Content | null; examples?: Examples }
  & (
    | { type: "noul"; criteria?: { true?: Content | null; false?: Content | null } | null }
    | { type: "choice"; criteria: Record<string, Content | null> }
    | { type: "score"; criteria: Content[] }
  );

export type Questions = Record<string, Question>;

export interface NoulAnswer {
  type: "noul";
  noul: number;
}

export interface ChoiceAnswer {
  type: "choice";
  choice: string;
  probabilities: Record<string, number>;
  confidence: number;
}

export interface ScoreAnswer {
  type: "score";
  score: number;
  legend: Record<string, Content>;
  probabilities: Record<string, number>;
  confidence: number;
}

export type Answer = NoulAnswer | ChoiceAnswer | ScoreAnswer;

export interface Decision {
  model: string;
  answers: Record<string, Answer>;
  usage: { input_tokens: number; output_tokens: number };
}

export interface Decider {
  /** Answers every question or rejects: a missing answer is never made up. */
  decide(state: string, questions: Questions, signal: AbortSignal): Promise<Decision>;
}

export interface OpenDecider {
  decider: Decider;
  model: string;
  /** It computes in this process, and so needs a worker to keep a server responsive. */
  isLocal: boolean;
  /** Runs one whole decision or check, retries included, under the decider's timeout. */
  inTime<Result>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<Result>): Promise<Result>;
}

/** Servers disagree on what confidence means, so it is always derived here from the probabilities. */
export function choiceAnswer(probabilities: Record<string, number>): ChoiceAnswer {
  const options = Object.entries(probabilities);
  const [choice, highest] = options.reduce((best, option) => option[1] > best[1] ? option : best);
  const chance = 1 / options.length;
  const confidence = options.length === 1 ? 1 : Math.max(0, (highest - chance) / (1 - chance));
  return { type: "choice", choice, probabilities, confidence: rounded(confidence) };
}

export function noulAnswer(probability: number): NoulAnswer {
  return { type: "noul", noul: rounded(probability) };
}

/** The most probable option takes up the rounding, so that the printed probabilities add up to 1. */
export function roundedChoice(exact: Record<string, number>): ChoiceAnswer {
  const probabilities = Object.fromEntries(Object.entries(exact).map(([option, value]) => [option, rounded(value)]));
  const { choice } = choiceAnswer(exact);
  const missing = Object.values(probabilities).reduce((rest, value) => rest - value, 1);
  return choiceAnswer({ ...probabilities, [choice]: rounded(probabilities[choice] + missing) });
}

/** Four decimals: enough to rank by, and what is printed is exactly what meets the threshold. */
export function rounded(probability: number): number {
  return Math.round(probability * 1e4) / 1e4;
}
