// A check that a decider file defines: a question, a state, a rule for flagging and a warning.
import { UserError } from "../lib/base/errors.ts";
import type { JsonObject } from "../lib/base/json.ts";
import type { OwnCheckConfig } from "../lib/config/decider_file.ts";
import { sum } from "../lib/decide/answers.ts";
import { type Answer, type Questions, rounded } from "../lib/decide/decider.ts";
import { halves, wholeSlice } from "../lib/decide/fit.ts";
import { filled } from "../lib/decide/states.ts";
import { type Check, type Reading, type Step, textField } from "./check.ts";

/** Decision models read short states best, and the smallest take about a thousand tokens. */
const PIECE_LENGTH = 4000;
/** A learned question finds the telling parts of a state by itself, at a cost that hardly grows with its length. */
const LEARNED_PIECE_LENGTH = 32_000;
const PIECE_OVERLAP = 200;

/** A part is the step with one piece of its text. */
export function ownCheck(name: string, config: OwnCheckConfig, questions: Questions, isLearned: boolean): Check<Step> {
  const { question: questionId = name, flagWhen, after } = config;
  const fills = (field: string): boolean => config.state.includes(`\${${field}}`);
  // A state without the text is the same for every piece of it.
  const part = fills("text") ? config.part : "start";
  const length = isLearned && part === "all" ? LEARNED_PIECE_LENGTH : PIECE_LENGTH;
  const flagsLow = flagWhen.below !== undefined;
  const needed = (["command", "question"] as const).filter(fills);
  const state = ({ text, command, question }: Step): string => filled(config.state, { text, command, question });

  return {
    name,
    questionId,
    question: questions[questionId],
    threshold: flagWhen.below ?? flagWhen.atLeast!,
    flagsLow,
    options: flagWhen.choice,
    stepOfRow: (row) => ({
      kind: "other",
      text: fills("text") ? textField(row, textKey(row)) : "",
      ...Object.fromEntries(needed.map((field) => [field, textField(row, field)])),
    }),
    appliesTo: (step) => (after?.includes(step.kind) ?? true) && needed.every((field) => step[field] !== undefined),

    parts(step): Step[] {
      if (fills("question") && !step.question?.trim()) throw new UserError("this check's state needs a question");
      if (state(step).trim() !== "") {
        return Array.from(piecesOf(step.text, part, length), (text) => ({ ...step, text }));
      }
      if (flagsLow) throw new UserError("the text is empty");
      return [];
    },
    state,
    shorter(step): Step[] {
      const [first, last] = halves(step.text);
      return { all: [first, last], start: [first], end: [last] }[part].map((text) => ({ ...step, text }));
    },

    read(answer): Reading {
      const score = scoreOf(answer, flagWhen);
      if (answer.type === "noul") return { score };
      const { confidence, probabilities } = answer;
      return { score, ...answer.type === "choice" && { choice: answer.choice }, confidence, probabilities };
    },
    warning: ({ score }, source) =>
      `WARNING (${name} check, probability ${score.toFixed(2)}): ${
        filled(config.warning, { source: source.name }).trim()
      }`,
  };
}

/** Always a probability: of the noul, of any listed option, or of the listed level and those above it. */
function scoreOf(answer: Answer, { choice, level }: OwnCheckConfig["flagWhen"]): number {
  if (answer.type === "noul") return answer.noul;
  const counted = Object.entries(answer.probabilities).filter(([key]) =>
    choice?.includes(key) ?? Number(key) >= level!
  );
  return rounded(Math.min(1, sum(counted.map(([, probability]) => probability))));
}

/** Rows for any of the standard checks serve an own check too. */
function textKey(row: JsonObject): string {
  return ["text", "output", "answer"].find((key) => key in row) ?? "text";
}

function* piecesOf(text: string, part: OwnCheckConfig["part"], length: number): Generator<string> {
  if (part === "end") return yield wholeSlice(text, -length);
  for (let start = 0;; start += length - PIECE_OVERLAP) {
    yield wholeSlice(text, start, start + length);
    if (part === "start" || start + length >= text.length) return;
  }
}
