// The built-in model's string face, for `mm decide` and /v1/systemone. A state becomes a step, and takes the one path.
import type { Check, Step } from "../../hooks/check.ts";
import { injection } from "../../hooks/injection.ts";
import { onTopic } from "../../hooks/on_topic.ts";
import { outcome } from "../../hooks/outcome.ts";
import { UserError } from "../base/errors.ts";
import {
  type Answer,
  choiceAnswer,
  type Decision,
  noulAnswer,
  type OpenDecider,
  type Question,
} from "../decide/decider.ts";
import { readOnTopicState, readOutcomeState } from "../decide/states.ts";
import { Model, MODEL_NAME } from "../model/model.ts";
import { plainLine } from "../text/plain.ts";
import { localJudge, withoutDeadline } from "./judge.ts";
import { verdictOn } from "./review.ts";

interface Known {
  check: Check;
  stepOf(state: string): Step;
}

const KNOWN: Known[] = [
  { check: injection, stepOf: (text) => ({ kind: "other", text }) },
  { check: outcome, stepOf: (state) => ({ kind: "shell", ...readOutcomeState(state) }) },
  { check: onTopic, stepOf: (state) => ({ kind: "ask", ...readOnTopicState(state) }) },
];

export const BUILTIN: OpenDecider = {
  model: MODEL_NAME,
  isLocal: true,
  inTime: withoutDeadline,
  decider: {
    async decide(state, questions, signal): Promise<Decision> {
      const asked = Object.entries(questions).map(([id, question]) => ({ id, ...knownAs(id, question) }));
      const model = new Model();
      const answers: [string, Answer][] = [];
      for (const { id, check, stepOf } of asked) {
        const open = { check, threshold: check.threshold, judge: { ...localJudge(check), narrowed: undefined } };
        const { score, probabilities } = await verdictOn(stepOf(state), open, { signal }, model);
        answers.push([id, probabilities ? choiceAnswer(probabilities) : noulAnswer(score)]);
      }
      const usage = { input_tokens: model.tokens, output_tokens: 0 };
      return { model: MODEL_NAME, answers: Object.fromEntries(answers), usage };
    },
  },
};

export function saysTheSame(first: Question, second: Question): boolean {
  return wording(first) === wording(second);
}

function knownAs(id: string, question: Question): Known {
  const known = KNOWN.find(({ check }) => saysTheSame(check.question, question));
  if (known) return known;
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
