// Does an answer address its question? Relevance, not truth.
import { UserError } from "../lib/base/errors.ts";
import { STANDARD_QUESTIONS } from "../lib/decide/standard_questions.ts";
import { onTopicState } from "../lib/decide/states.ts";
import { asDisplayed } from "../lib/text/terminal.ts";
import { answerOfType, type Check, textField, type Verdict } from "./check.ts";

const LEADING_REASONING = /^\s*<(think|thinking|reasoning)>.*?(?:<\/\1>|$)/s;

export const onTopic: Check = {
  name: "on-topic",
  questionId: "on_topic",
  question: STANDARD_QUESTIONS.on_topic,
  threshold: 0.4,
  thresholdVariable: "ON_TOPIC_THRESHOLD",
  flagsLow: true,
  subjectOfRow: (row) => ({ question: textField(row, "question"), text: textField(row, "answer") }),
  appliesTo: ({ kind, question = "" }) => kind === "ask" && question.trim() !== "",

  async run({ text, question = "" }, { ask, threshold }): Promise<Verdict> {
    if (question.trim() === "") throw new UserError("the question is empty, so there is nothing to hold the answer to");
    const answer = asDisplayed(text).replace(LEADING_REASONING, "").trim();
    if (answer === "") return { check: "on-topic", flagged: true, score: 0 };
    const { noul } = answerOfType(await ask(onTopicState(question.trim(), answer)), "noul");
    return { check: "on-topic", flagged: noul < threshold, score: noul };
  },

  warning: ({ score }, { name }) =>
    `WARNING (on-topic check, probability ${score.toFixed(2)}): the answer from ${name} does not seem to address ` +
    `the question. You can ask again, ask another agent, or answer it yourself.`,
};
