// Does an answer address its question? Relevance, not truth.
import { UserError } from "../lib/base/errors.ts";
import { noulAnswer } from "../lib/decide/decider.ts";
import { STANDARD_QUESTIONS } from "../lib/decide/standard_questions.ts";
import { onTopicState } from "../lib/decide/states.ts";
import { withoutStyles } from "../lib/text/terminal.ts";
import { type Check, readNoul, textField } from "./check.ts";

const LEADING_REASONING = /^\s*<(think|thinking|reasoning)>.*?(?:<\/\1>|$)/s;

interface Pair {
  question: string;
  answer: string;
}

export const onTopic: Check<Pair> = {
  name: "on-topic",
  questionId: "on_topic",
  question: STANDARD_QUESTIONS.on_topic,
  threshold: 0.4,
  thresholdVariable: "ON_TOPIC_THRESHOLD",
  flagsLow: true,
  needsQuestion: true,
  stepOfRow: (row) => ({ kind: "ask", question: textField(row, "question"), text: textField(row, "answer") }),
  appliesTo: ({ kind, question = "" }) => kind === "ask" && question.trim() !== "",

  parts({ text, question = "" }): Pair[] {
    if (question.trim() === "") throw new UserError("the question is empty, so there is nothing to hold the answer to");
    const answer = withoutStyles(text).replace(/\r\n?/g, "\n").replace(LEADING_REASONING, "").trim();
    return answer === "" ? [] : [{ question: question.trim(), answer }];
  },
  local: ({ question, answer }, model) => noulAnswer(model.onTopic(question, answer)),
  state: ({ question, answer }) => onTopicState(question, answer),
  read: readNoul,

  warning: ({ score }, { name }) =>
    `WARNING (on-topic check, probability ${score.toFixed(2)}): the answer from ${name} does not seem to address ` +
    `the question. You can ask again, ask another agent, or answer it yourself.`,
};
