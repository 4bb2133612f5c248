// From rows to the examples of a question, or to a message that says what to mend.
import { UserError } from "../base/errors.ts";
import type { JsonObject } from "../base/json.ts";
import { MAX_EXAMPLES, MAX_LEARNED_LABELS, MAX_LEARNED_TEXT_LENGTH } from "../base/limits.ts";
import type { KeyPath } from "../config/schema.ts";
import { contentText } from "../decide/answers.ts";
import type { Content, Question } from "../decide/decider.ts";
import { filled } from "../decide/states.ts";
import { readEach, type TableRow } from "../text/table.ts";
import { labelFinder, labelsOf, listOf } from "./labels.ts";

export interface Example {
  line: number;
  text: string;
  /** An index into `labelsOf(question)`. */
  label: number;
}

/** Labelled rows for a question, and how to point at them in a message. */
export interface Lesson {
  question: Question;
  rows: TableRow[];
  /** The state that the question is asked about, such as `Command: ${command}\n${text}`. */
  template?: string;
  placeOf(line: number): string;
  /** `path` begins inside the question. */
  errorAt(path: KeyPath, message: string): UserError;
}

/** With one held out, a label still has two. */
const FEWEST_FOR_A_LABEL = 3;
const TEXT_FIELDS = ["text", "state", "output", "answer"];

/** A repeated example counts once, since cross-validation would find its twin and so seem to be right. */
export function examplesOf(lesson: Lesson): Example[] {
  const labels = labelsOf(lesson.question);
  if (labels.length > MAX_LEARNED_LABELS) {
    throw lesson.errorAt(["criteria"], `a learned question takes ${MAX_LEARNED_LABELS} options at most`);
  }
  if (lesson.rows.length > MAX_EXAMPLES) {
    throw lesson.errorAt(["examples"], `${lesson.rows.length} are over the limit of ${MAX_EXAMPLES}; use a sample`);
  }
  const wordsOf = ({ label, text }: Example): string => `${label} ${text.trim().toLowerCase().replace(/\s+/g, " ")}`;
  const examples = [...Map.groupBy(labelledTexts(lesson), wordsOf).values()].map(([first]) => first);
  refuseTooFew(labels, examples, lesson);
  return examples;
}

export function labelledTexts({ question, rows, template, placeOf }: Lesson): Example[] {
  const labelOf = labelFinder(question);
  return readEach(rows, placeOf, ({ line, fields }) => ({
    line,
    text: stateOf(fields, template),
    label: labelOf(fields.label),
  }));
}

/** A row that has what the template needs becomes the state that a check would ask about. */
function stateOf(fields: JsonObject, template: string = "${text}"): string {
  const given = fields[TEXT_FIELDS.find((field) => field in fields) ?? "text"];
  const text = typeof given === "object" ? contentText(given as Content | null) : String(given ?? "");
  const values: Record<string, string> = { text };
  const others = ["command", "question"].filter((field) => template.includes(`\${${field}}`));
  for (const field of others) if (typeof fields[field] === "string") values[field] = fields[field];
  const state = others.every((field) => field in values) ? filled(template, values) : text;
  if (Object.values(values).join("").trim() === "" || state.trim() === "") {
    throw new UserError(`the row has no text; put it in "text", or remove the row`);
  }
  if (state.length <= MAX_LEARNED_TEXT_LENGTH) return state;
  throw new UserError(`the text is longer than ${MAX_LEARNED_TEXT_LENGTH} characters; keep the part that matters`);
}

function refuseTooFew(labels: string[], examples: Example[], { question, errorAt }: Lesson): void {
  const counts = labels.map((_, at) => examples.filter(({ label }) => label === at).length);
  const advice = `give each label at least ${FEWEST_FOR_A_LABEL} different examples, and ten or more for good answers`;
  const missing = labels.filter((_, at) => counts[at] === 0);
  if (missing.length > 0 && question.type !== "noul" && examples.length > 0) {
    const key = question.type === "choice" ? missing[0] : counts.indexOf(0);
    throw errorAt(["criteria", key], `no examples for ${listOf(missing)}; ${advice}, or remove it from the criteria`);
  }
  const scarce = labels.flatMap((label, at) => counts[at] < FEWEST_FOR_A_LABEL ? `${label} has ${counts[at]}` : []);
  if (scarce.length > 0) throw errorAt(["examples"], `too few examples (${listOf(scarce)}); ${advice}`);
}
