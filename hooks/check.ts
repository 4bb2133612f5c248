// The one shape of a check. A pipe, a hook, a batch, `mm eval` and a route all go through it.
import { UserError } from "../lib/base/errors.ts";
import type { JsonObject } from "../lib/base/json.ts";
import type { Answer, Decider, Question } from "../lib/decide/decider.ts";
import type { Scanner } from "../lib/model/scanner.ts";

/** What a check looks at. */
export interface Subject {
  /** A document, a command's output or an answer. */
  text: string;
  command?: string;
  question?: string;
}

/** Something an agent just received, whichever agent it is. */
export interface Observation extends Subject {
  kind: "read" | "shell" | "ask" | "other";
  /** The tool's name, or the asked agent's. */
  tool: string;
  /** The file or URL that was read. */
  target?: string;
  /** Absent where the host does not say. */
  exitCode?: number;
}

export interface Finding {
  line: number;
  start: number;
  end: number;
  score: number;
  excerpt: string;
}

/** The public JSON of a check. */
export interface Verdict {
  check: string;
  flagged: boolean;
  score: number;
  findings?: Finding[];
  choice?: string;
  confidence?: number;
  probabilities?: Record<string, number>;
}

export interface CheckContext {
  /** Asks the check's question about one state. */
  ask(state: string): Promise<Answer>;
  /** Whether the built-in model is the one that answers. */
  builtin: Decider["builtin"];
  scanner(): Promise<Scanner>;
  threshold: number;
}

export interface WarningSource {
  /** Where the text came from, as one short, plain line, such as `read_file (README.md)`. */
  name: string;
  /** Other agents give hook text a higher role than tool output, so only mm's own may quote the suspect text. */
  mayQuote: boolean;
}

export interface Check {
  name: string;
  questionId: string;
  question: Question;
  threshold: number;
  thresholdVariable?: string;
  /** True where a low score is the bad one, as with on-topic. */
  flagsLow?: boolean;
  /** Throws a UserError that names the missing field. */
  subjectOfRow(row: JsonObject): Subject;
  appliesTo(observation: Observation): boolean;
  /** Rejects where the text could not be checked. */
  run(subject: Subject, context: CheckContext): Promise<Verdict>;
  warning(verdict: Verdict, source: WarningSource): string;
}

export function textField(row: JsonObject, field: string): string {
  const value = row[field];
  if (typeof value !== "string") throw new UserError(`the row needs a string in "${field}"`);
  return value;
}

/** A decider file can give a check's id to a question of another type. */
export function answerOfType<Type extends Answer["type"]>(answer: Answer, type: Type): Extract<Answer, { type: Type }> {
  if (answer.type !== type) {
    throw new UserError(`this check needs a question of type ${type}, but the decider file has ${answer.type}`);
  }
  return answer as Extract<Answer, { type: Type }>;
}
