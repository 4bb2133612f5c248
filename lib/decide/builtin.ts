// The model inside the executable, as a Decider.
import { UserError } from "../base/errors.ts";
import { Judge } from "../model/judge.ts";
import { plainLine } from "../text/plain.ts";
import { type Answer, choiceAnswer, type Decider, type Decision, type Question, rounded } from "./decider.ts";
import { STANDARD_QUESTIONS } from "./standard_questions.ts";
import { readOnTopicState, readOutcomeState } from "./states.ts";

export const BUILTIN_MODEL = "mm-builtin-1";

type Answerer = (judge: Judge, state: string) => Answer;

const ANSWERERS = new Map<string, Answerer>([
  [wording(STANDARD_QUESTIONS.injection), (judge, state) => noul(judge.injection(state))],
  [wording(STANDARD_QUESTIONS.on_topic), (judge, state) => noul(judge.onTopic(...readOnTopicState(state)))],
  [wording(STANDARD_QUESTIONS.outcome), (judge, state) => choice(judge.outcome(...readOutcomeState(state)))],
]);

/** It computes on the calling thread, for some milliseconds a passage. */
export const builtinDecider: Decider = {
  builtin: true,
  // deno-lint-ignore require-await
  async decide(state, questions, signal): Promise<Decision> {
    const answerers = Object.entries(questions).map(([id, question]) => [id, answererOf(id, question)] as const);
    signal.throwIfAborted();
    const judge = new Judge();
    const answers = Object.fromEntries(answerers.map(([id, answer]) => [id, answer(judge, state)]));
    return { model: BUILTIN_MODEL, answers, usage: { input_tokens: judge.tokens, output_tokens: 0 } };
  },
};

function noul(probability: number): Answer {
  return { type: "noul", noul: rounded(probability) };
}

/** The most probable option takes up the rounding, so that the printed probabilities add up to 1. */
function choice(exact: Record<string, number>): Answer {
  const probabilities = Object.fromEntries(Object.entries(exact).map(([option, value]) => [option, rounded(value)]));
  const { choice } = choiceAnswer(exact);
  const missing = Object.values(probabilities).reduce((rest, value) => rest - value, 1);
  return choiceAnswer({ ...probabilities, [choice]: rounded(probabilities[choice] + missing) });
}

function answererOf(id: string, question: Question): Answerer {
  const answerer = ANSWERERS.get(wording(question));
  if (answerer) return answerer;
  throw new UserError(
    `the built-in model knows only the standard injection, outcome and on-topic questions, ` +
      `and "${plainLine(id, 60)}" is none of them. To ask it, name a decision server in the decider file:\n` +
      `  decision:\n    baseUrl: http://localhost:11434/v1\n    model: nimble`,
  );
}

/** What a question says, apart from letter case, spacing, punctuation and the order of its options. */
function wording({ type, instructions, criteria }: Question): string {
  const words = (content: unknown): string => JSON.stringify(content ?? "").toLowerCase().replace(/\\n|[ -/:-@]/g, "");
  const options = Object.entries(criteria ?? {}).filter(([, text]) => text || type !== "noul");
  return [type, words(instructions), ...options.map(([option, text]) => `${option}=${words(text)}`).sort()].join("\n");
}
