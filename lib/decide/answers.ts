// Turns what a server says into answers, trusting none of it.
import { UserError } from "../base/errors.ts";
import { isObject } from "../base/json.ts";
import { plainLine } from "../text/plain.ts";
import { type Answer, choiceAnswer, type Content, type Decision, type Question, rounded } from "./decider.ts";

/** The keys that a question's probabilities have. A noul has the one, `true`. */
export function outcomesOf(question: Question): string[] {
  return question.type === "noul" ? ["true"] : Object.keys(question.criteria);
}

export function noAnswer(id: string, why: string): UserError {
  return new UserError(`the decider gave no usable answer to "${plainLine(id, 60)}": ${why}`);
}

/** `given` maps each of `outcomesOf(question)` to its probability. */
export function answerOf(id: string, question: Question, given: unknown): Answer {
  const outcomes = outcomesOf(question);
  const values = outcomes.map((outcome) => {
    const value = isObject(given) ? given[outcome] : undefined;
    // Servers that work in floats overshoot by a hair.
    if (typeof value === "number" && value >= 0 && value <= 1.0001) return Math.min(1, value);
    throw noAnswer(
      id,
      `no probability from 0 to 1${question.type === "noul" ? "" : ` for "${plainLine(outcome, 60)}"`}`,
    );
  });
  if (question.type === "noul") return { type: "noul", noul: rounded(values[0]) };

  // Some servers round each probability to two decimals.
  const total = sum(values);
  if (total === 0 || Math.abs(total - 1) > 0.02 + 0.005 * values.length) {
    throw noAnswer(id, `its probabilities add up to ${rounded(total)}`);
  }
  const shares = values.map((value) => rounded(value / total));
  const probabilities = Object.fromEntries(outcomes.map((outcome, index) => [outcome, shares[index]]));
  if (question.type === "choice") return choiceAnswer(probabilities);
  return {
    type: "score",
    score: rounded(sum(shares.map((share, level) => share * level))),
    legend: Object.fromEntries(question.criteria.entries()),
    probabilities,
    confidence: scoreConfidence(shares),
  };
}

/** How tightly the levels gather round the likeliest one: 1 on a single level, 0 when spread evenly. */
function scoreConfidence(shares: number[]): number {
  const likeliest = shares.indexOf(Math.max(...shares));
  const spread = sum(shares.map((share, level) => share * Math.abs(level - likeliest)));
  const evenSpread = sum(shares.map((_, level) => Math.abs(level - (shares.length - 1) / 2))) / shares.length;
  return rounded(Math.max(0, 1 - spread / evenSpread));
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** The model and the token counts of a reply, in either of the two spellings that servers use. */
export function accountOf(reply: Record<string, unknown>, askedModel: string): Omit<Decision, "answers"> {
  const usage = isObject(reply.usage) ? reply.usage : {};
  const count = (value: unknown): number => Number.isSafeInteger(value) ? value as number : 0;
  return {
    model: typeof reply.model === "string" ? plainLine(reply.model, 200) : askedModel,
    usage: {
      input_tokens: count(usage.input_tokens ?? usage.prompt_tokens),
      output_tokens: count(usage.output_tokens ?? usage.completion_tokens),
    },
  };
}

export function contentText(content: Content | null | undefined): string {
  return typeof content === "string" ? content : content ? JSON.stringify(content) : "";
}

/** The whole wording of a question but its options, for protocols in which a noul has no criteria. */
export function instructionsOf(question: Question): string {
  const lines = [contentText(question.instructions)];
  if (question.type === "noul") {
    if (question.criteria?.true) lines.push(`True when: ${contentText(question.criteria.true)}`);
    if (question.criteria?.false) lines.push(`False when: ${contentText(question.criteria.false)}`);
  }
  return lines.filter(Boolean).join("\n") || "Which option fits the text best?";
}
