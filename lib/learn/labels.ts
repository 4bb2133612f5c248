// The labels that a question's examples may have.
import { UserError } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import { contentText } from "../decide/answers.ts";
import type { Content, Question } from "../decide/decider.ts";
import { plainLine } from "../text/plain.ts";

/** Where a noul's yes stands among its labels. */
export const YES = 0;
const NOUL_SPELLINGS = [["yes", "true", "1", "y"], ["no", "false", "0", "n"]];
const LISTED = 12;

export function labelsOf(question: Question): string[] {
  if (question.type === "noul") return NOUL_SPELLINGS.map(([label]) => label);
  return question.type === "choice" ? Object.keys(question.criteria) : question.criteria.map(contentText);
}

/** What the question itself says of each label, which is as good as one more example. */
export function descriptionsOf(question: Question): string[] {
  if (question.type === "score") return labelsOf(question);
  if (question.type === "noul") {
    const sides = [question.criteria?.true, question.criteria?.false].map(contentText);
    return sides.every(Boolean) ? sides : [];
  }
  return Object.entries(question.criteria).map(([option, about]) =>
    [option.replace(/[-_]/g, " "), contentText(about)].filter(Boolean).join(": ")
  );
}

/** Letter case does not count, spaces and underscores are hyphens, and a data frame's `1.0` or `1,0` is 1. */
export function spelling(label: string): string {
  return label.normalize().trim().toLowerCase().replace(/[\s_]+/g, "-").replace(/^(\d+)[.,]0+$/, "$1");
}

/** From a row's label to its index. Throws a UserError that says what would do. */
export function labelFinder(question: Question): (value: unknown) => number {
  const labels = labelsOf(question);
  const spellings = question.type === "noul" ? NOUL_SPELLINGS : labels.map((label) => [spelling(label)]);
  // Where the levels are themselves called 1 to 5, a 0 is a slip and no index.
  const takesIndex = question.type === "score" && !labels.some((label) => /^\d+$/.test(label));
  if (takesIndex) spellings.forEach((others, level) => others.push(String(level)));
  return (value) => {
    const text = typeof value === "object" ? contentText(value as Content | null) : String(value ?? "");
    const spelled = spelling(text);
    const index = labels.includes(text) ? labels.indexOf(text) : spellings.findIndex((all) => all.includes(spelled));
    if (index >= 0) return index;
    const numbers = takesIndex ? `, or its number from 0 to ${labels.length - 1}` : "";
    const remedy = `use one of ${listOf(labels)}${numbers}`;
    if (spelled === "") throw new UserError(`the row has no label; ${remedy}`);
    const addition = question.type === "choice" ? ", or add it to the question's criteria" : "";
    const guess = plainLine(didYouMean(text, labels), 80);
    throw new UserError(`unknown label "${plainLine(text, 60)}"; ${remedy}${addition}. ${guess}`.trimEnd());
  };
}

export function listOf(labels: string[]): string {
  const listed = labels.slice(0, LISTED).map((label) => plainLine(label, 40)).join(", ");
  return labels.length > LISTED ? `${listed} and ${labels.length - LISTED} more` : listed;
}
