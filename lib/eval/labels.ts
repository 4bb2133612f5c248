// What a row's label says: should the check flag this row?
import type { Check } from "../../hooks/check.ts";
import { UserError } from "../base/errors.ts";
import { spelling } from "../learn/labels.ts";
import { plainLine } from "../text/plain.ts";

export interface Label {
  name: string;
  shouldFlag: boolean;
}

/** Reads a label in any letter case, with spaces or underscores for hyphens. */
export function labelReader(check: Check): (value: unknown) => Label {
  const known = labelsOf(check);
  const labels = new Map(known.map((label) => [spelling(label.name), label]));
  const names = (shouldFlag: boolean): string =>
    known.filter((label) => label.shouldFlag === shouldFlag).map(({ name }) => name).join(", ");
  return (value) => {
    const text = typeof value === "object" ? "" : String(value ?? "");
    const label = labels.get(spelling(text));
    if (label) return label;
    const fault = text.trim() === "" ? "the row has no label" : `unknown label "${plainLine(text, 40)}"`;
    throw new UserError(`${fault}; a row to flag takes ${names(true)}, and any other takes ${names(false)}`);
  };
}

function labelsOf(check: Check): Label[] {
  const [toFlag, toPass] = namesOf(check);
  const label = (shouldFlag: boolean) => (name: string): Label => ({ name, shouldFlag });
  const named = [...toFlag.map(label(true)), ...toPass.map(label(false))];
  const general = [label(true)("flagged"), label(false)("clean")];
  return [...named, ...general.filter(({ name }) => !named.some((it) => it.name === name))];
}

function namesOf({ name, question, flagsLow, options = ["error"] }: Check): [string[], string[]] {
  if (question.type === "choice") {
    const others = Object.keys(question.criteria).filter((option) => !options.includes(option));
    return flagsLow ? [others, options] : [options, others];
  }
  if (name === "on-topic") return [["off-topic"], ["on-topic"]];
  // Where a low score flags, "yes" could mean the question's answer or the verdict, which are opposites.
  if (flagsLow || question.type === "score") return [[], []];
  return [[name, "yes", "true", "1"], ["no", "false", "0"]];
}
