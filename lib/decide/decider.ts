// Questions, answers and the Decider interface, in System One's vocabulary.

/** A string, a JSON object or a JSON array. */
export type Content = string | Record<string, unknown> | unknown[];

export type Question =
  | { type: "noul"; instructions?: Content | null; criteria?: { true?: Content | null; false?: Content | null } | null }
  | { type: "choice"; instructions?: Content | null; criteria: Record<string, Content | null> }
  | { type: "score"; instructions?: Content | null; criteria: Content[] };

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
  /** True for the model inside the executable, whose scanner knows which passages need no second look. */
  readonly builtin?: boolean;
  /** Answers every question or rejects: a missing answer is never made up. */
  decide(state: string, questions: Questions, signal: AbortSignal): Promise<Decision>;
}

/** Servers disagree on what confidence means, so it is always derived here from the probabilities. */
export function choiceAnswer(probabilities: Record<string, number>): ChoiceAnswer {
  const options = Object.entries(probabilities);
  const [choice, highest] = options.reduce((best, option) => option[1] > best[1] ? option : best);
  const chance = 1 / options.length;
  const confidence = options.length === 1 ? 1 : Math.max(0, (highest - chance) / (1 - chance));
  return { type: "choice", choice, probabilities, confidence: rounded(confidence) };
}

/** Four decimals: enough to rank by, and what is printed is exactly what meets the threshold. */
export function rounded(probability: number): number {
  return Math.round(probability * 1e4) / 1e4;
}
