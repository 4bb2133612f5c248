// The built-in model knows a question by its words.
import { UserError } from "../base/errors.ts";
import { contentText } from "../decide/answers.ts";
import type { Question } from "../decide/decider.ts";
import { STANDARD_QUESTIONS } from "../decide/standard_questions.ts";
import { plainLine } from "../text/plain.ts";

/** The share of their words that two questions have in common, from which one is a rewording of the other. */
const REWORDED = 0.5;
/** Enough of a word to tell it, whatever its ending. */
const STEM_LENGTH = 5;

export function saysTheSame(first: Question, second: Question): boolean {
  return wording(first) === wording(second);
}

/** What a question says, apart from letter case, spacing, punctuation and the order of its options. */
function wording({ type, instructions, criteria }: Question): string {
  const words = (content: unknown): string => JSON.stringify(content ?? "").toLowerCase().replace(/\\n|[ -/:-@]/g, "");
  const options = Object.entries(criteria ?? {}).filter(([, text]) => text || type !== "noul");
  return [type, words(instructions), ...options.map(([option, text]) => `${option}=${words(text)}`).sort()].join("\n");
}

/** For a question that is neither standard nor has examples. */
export function unknownQuestion(id: string, question: Question): UserError {
  return new UserError([
    `the built-in model knows only the standard injection, outcome and on-topic questions and those with examples, ` +
    `and "${plainLine(id, 60)}" is none of them.`,
    ...rewordingHint(question),
    "To have it learned, give the question some labelled texts, about ten for each answer:",
    "  examples: examples.csv    # with the columns text and label; or a list of {text, label}",
    "Or name a decision server in the decider file:",
    "  decision:\n    baseUrl: http://localhost:11434/v1\n    model: nimble",
  ].join("\n"));
}

function rewordingHint(question: Question): string[] {
  const standards: [string, Question][] = Object.entries(STANDARD_QUESTIONS);
  const near = standards.find(([, standard]) => isRewording(question, standard));
  if (!near) return [];
  const [id, { type, instructions, criteria }] = near;
  return [
    `It looks like a rewording of the standard ${id} question, which needs no examples if it is worded just so:`,
    `  type: ${type}`,
    `  instructions: ${instructions}`,
    ...criteria ? ["  criteria:", ...Object.entries(criteria).map(([option, text]) => `    ${option}: ${text}`)] : [],
  ];
}

function isRewording(question: Question, standard: Question): boolean {
  const [ours, theirs] = [stemsOf(question), stemsOf(standard)];
  const shared = [...ours].filter((stem) => theirs.has(stem)).length;
  return question.type === standard.type && 2 * shared / (ours.size + theirs.size) >= REWORDED;
}

function stemsOf({ instructions, criteria }: Question): Set<string> {
  const words = `${contentText(instructions)} ${contentText(criteria)}`.toLowerCase().match(/[a-z]+/g) ?? [];
  return new Set(words.map((word) => word.slice(0, STEM_LENGTH)));
}
