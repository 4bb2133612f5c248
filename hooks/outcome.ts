// Did a command fail, whatever its exit code says?
import { UserError } from "../lib/base/errors.ts";
import { type Answer, choiceAnswer, roundedChoice } from "../lib/decide/decider.ts";
import { STANDARD_QUESTIONS } from "../lib/decide/standard_questions.ts";
import { outcomeState } from "../lib/decide/states.ts";
import { failureLines } from "../lib/model/outcome.ts";
import type { Triaged } from "../lib/model/triage.ts";
import { type Digest, digestOutput } from "../lib/text/output_digest.ts";
import { answerOfType, type Check, type Finding, optionalField, type Reading, textField } from "./check.ts";

/** A here-document can make a command longer than a server's whole context. */
const LONGEST_COMMAND = 1500;
const LINES_IN_A_WARNING = 5;

interface Run {
  command: string;
  output: Digest;
  triaged: Triaged;
}

export const outcome: Check<Run> = {
  name: "outcome",
  questionId: "outcome",
  question: STANDARD_QUESTIONS.outcome,
  threshold: 0.95,
  thresholdVariable: "FAILURE_THRESHOLD",
  streams: true,
  stepOfRow: (row) => ({ kind: "shell", text: textField(row, "output"), command: optionalField(row, "command") }),
  appliesTo: ({ kind, exitCode = 0 }) => kind === "shell" && exitCode === 0,

  parts: ({ command = "", text, digest: output = digestOutput(text) }, model) =>
    command === "" && isSilent(output) ? [] : [{ command, output, triaged: model.triage(command, output.lines) }],
  blank: readingOf(choiceAnswer({ "success": 1, "nothing-found": 0, "error": 0 })),

  local: ({ triaged }, model) => roundedChoice(model.outcome(triaged)),
  state: ({ command, output }) => outcomeState(command.slice(0, LONGEST_COMMAND), output.text),

  read(answer, { output }): Reading {
    const reading = readingOf(answer);
    // No output shows no error, whatever a decider thinks of the command.
    return reading.choice === "error" && isSilent(output) ? outcome.blank! : reading;
  },
  // Another detector's rows may have a score alone.
  strength: ({ score, choice, confidence }) =>
    confidence === undefined ? score : choice === "error" ? confidence : undefined,
  places: ({ triaged }) => failureLines(triaged),

  // It never says to fix or rerun: told so, a model rewrote the script that it had been asked to run.
  warning: ({ confidence = 0, findings = [] }, { name }) =>
    `WARNING (outcome check, confidence ${confidence.toFixed(2)}): the output of ${name} shows that ` +
    `the command did not do its job, whatever its exit code says. See ${lineList(findings)} of it. Tell the user.`,
};

function isSilent({ lines }: Digest): boolean {
  return lines.length === 0;
}

function readingOf(answer: Answer): Reading {
  const { choice, confidence, probabilities } = answerOfType(answer, "choice");
  if (probabilities.error === undefined) {
    throw new UserError(`the decider file's outcome question needs an option named "error"`);
  }
  return { score: probabilities.error, choice, confidence, probabilities };
}

/** Such as `line 4` or `lines 4, 9 and 12`. */
function lineList(findings: Finding[]): string {
  const lines = [...new Set(findings.map(({ line }) => line))].slice(0, LINES_IN_A_WARNING);
  return lines.length === 1 ? `line ${lines[0]}` : `lines ${lines.slice(0, -1).join(", ")} and ${lines.at(-1)}`;
}
