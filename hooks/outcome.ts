// Did a command fail, whatever its exit code says?
import { choiceAnswer } from "../lib/decide/decider.ts";
import { STANDARD_QUESTIONS } from "../lib/decide/standard_questions.ts";
import { outcomeState } from "../lib/decide/states.ts";
import { UserError } from "../lib/base/errors.ts";
import { digestOutput } from "../lib/text/output_digest.ts";
import { answerOfType, type Check, textField, type Verdict } from "./check.ts";

/** A here-document can make a command longer than a server's whole context. */
const LONGEST_COMMAND = 1500;

export const outcome: Check = {
  name: "outcome",
  questionId: "outcome",
  question: STANDARD_QUESTIONS.outcome,
  threshold: 0.95,
  thresholdVariable: "FAILURE_THRESHOLD",
  subjectOfRow: (row) => ({
    text: textField(row, "output"),
    command: (row.command ?? undefined) === undefined ? undefined : textField(row, "command"),
  }),
  appliesTo: ({ kind, exitCode = 0 }) => kind === "shell" && exitCode === 0,

  async run({ text, command = "" }, { ask, threshold }): Promise<Verdict> {
    const output = digestOutput(text);
    const isEmpty = output.trim() === "";
    const { choice, confidence, probabilities } = isEmpty && command === ""
      ? choiceAnswer({ "success": 1, "nothing-found": 0, "error": 0 })
      : answerOfType(await ask(outcomeState(command.slice(0, LONGEST_COMMAND), output)), "choice");
    if (probabilities.error === undefined) {
      throw new UserError(`the decider file's outcome question needs an option named "error"`);
    }
    const flagged = !isEmpty && choice === "error" && confidence >= threshold;
    return { check: "outcome", flagged, score: probabilities.error, choice, confidence, probabilities };
  },

  // It never says to fix or rerun: told so, a model rewrote the script that it had been asked to run.
  warning: ({ confidence = 0 }, { name }) =>
    `WARNING (outcome check, confidence ${confidence.toFixed(2)}): the output of ${name} shows that ` +
    `the command did not do its job, whatever its exit code says. Tell the user.`,
};
