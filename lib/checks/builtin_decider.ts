// The built-in model's string face, for `mm decide` and /v1/systemone. A state becomes a step, and takes the one path.
import type { Check, Step } from "../../hooks/check.ts";
import { injection } from "../../hooks/injection.ts";
import { onTopic } from "../../hooks/on_topic.ts";
import { outcome } from "../../hooks/outcome.ts";
import {
  type Answer,
  choiceAnswer,
  type Decision,
  noulAnswer,
  type OpenDecider,
  type Question,
  type Questions,
} from "../decide/decider.ts";
import { readOnTopicState, readOutcomeState } from "../decide/states.ts";
import { learnedAnswer } from "../learn/answer.ts";
import type { Head } from "../learn/head.ts";
import { Model, MODEL_NAME } from "../model/model.ts";
import { localJudge, withoutDeadline } from "./judge.ts";
import { verdictOn } from "./review.ts";
import { saysTheSame, unknownQuestion } from "./wording.ts";

interface Known {
  check: Check;
  stepOf(state: string): Step;
}

const KNOWN: Known[] = [
  { check: injection, stepOf: (text) => ({ kind: "other", text }) },
  { check: outcome, stepOf: (state) => ({ kind: "shell", ...readOutcomeState(state) }) },
  { check: onTopic, stepOf: (state) => ({ kind: "ask", ...readOnTopicState(state) }) },
];

/** The head of a decider file's question, if it is a learned one. */
type HeadOf = (id: string, question: Question) => Promise<Head> | undefined;

export const BUILTIN: OpenDecider = builtinKnowing(() => undefined);

export function builtinKnowing(headOf: HeadOf): OpenDecider {
  async function decide(state: string, questions: Questions, signal: AbortSignal): Promise<Decision> {
    const model = new Model();
    const answers: [string, Answer][] = [];
    for (const [id, question] of Object.entries(questions)) {
      const head = await (Array.isArray(question.examples)
        ? (await import("./request_examples.ts")).headFromRequest(id, question, question.examples, signal)
        : headOf(id, question));
      const answer = head
        ? learnedAnswer(question, head, state, model)
        : await standardAnswer(knownAs(id, question), state, model, signal);
      answers.push([id, answer]);
    }
    const usage = { input_tokens: model.tokens, output_tokens: 0 };
    return { model: MODEL_NAME, answers: Object.fromEntries(answers), usage };
  }
  return { model: MODEL_NAME, isLocal: true, inTime: withoutDeadline, decider: { decide } };
}

function knownAs(id: string, question: Question): Known {
  const known = KNOWN.find(({ check }) => saysTheSame(check.question, question));
  if (known) return known;
  throw unknownQuestion(id, question);
}

async function standardAnswer(
  { check, stepOf }: Known,
  state: string,
  model: Model,
  signal: AbortSignal,
): Promise<Answer> {
  const open = { check, threshold: check.threshold, judge: { ...localJudge(check), narrowed: undefined } };
  const { score, probabilities } = await verdictOn(stepOf(state), open, { signal }, model);
  return probabilities ? choiceAnswer(probabilities) : noulAnswer(score);
}
