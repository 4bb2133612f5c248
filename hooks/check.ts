// The one shape of a check. Every source makes a Step, and lib/checks/review.ts judges it by this policy.
import { UserError } from "../lib/base/errors.ts";
import type { JsonObject } from "../lib/base/json.ts";
import type { Answer, Question } from "../lib/decide/decider.ts";
import type { Model } from "../lib/model/model.ts";
import type { Place } from "../lib/text/lines.ts";
import type { Digest } from "../lib/text/output_digest.ts";

/** Something that an agent just received, or a text that a person holds up to a check. */
export interface Step {
  kind: "read" | "shell" | "ask" | "other";
  /** The tool's name, or the asked agent's. */
  tool?: string;
  /** The file or URL that was read. */
  target?: string;
  command?: string;
  question?: string;
  /** Absent where the source does not say. */
  exitCode?: number;
  text: string;
  /** The line of the file at which `text` begins, where only a part was read. */
  firstLine?: number;
  /** Stands in for `text` where a stream was too long to keep. Only a check that `streams` is given one. */
  digest?: Digest;
  /** Why `text` is not all there was. What is there can still flag the step, but cannot clear it. */
  unread?: string;
  /** Where a finding must reach to count, such as a diff's added lines. The rest of `text` is context. */
  only?: { start: number; end: number }[];
}

export interface Finding {
  /** In a document. The line and the offsets then count within that member or page. */
  member?: string;
  page?: number;
  line: number;
  start: number;
  end: number;
  score: number;
  excerpt: string;
  /** The same for the same words, in any file and at any line. */
  id: string;
}

/** An answer in a verdict's terms. */
export interface Reading {
  score: number;
  choice?: string;
  confidence?: number;
  probabilities?: Record<string, number>;
}

/** The public JSON of a check. */
export interface Verdict extends Reading {
  check: string;
  flagged: boolean;
  /** In the text's order. */
  findings?: Finding[];
  /** Why a flagged text may hold more than its findings. */
  incomplete?: string;
  /** Places that fell short of the threshold, for a caller that asked for them. */
  doubts?: Finding[];
}

export interface NotChecked {
  check: string;
  flagged: null;
  error: string;
}

export type Result = Verdict | NotChecked;

export interface WarningSource {
  /** Where the text came from, as one short, plain line, such as `read_file (README.md)`. */
  name: string;
  /** Other agents give hook text a higher role than tool output, so only mm's own may quote the suspect text. */
  mayQuote: boolean;
}

/** `Part` is what is judged at one time: a passage, an output's telling lines, or a question with its answer. */
export interface Check<Part = unknown> {
  name: string;
  questionId: string;
  question: Question;
  threshold: number;
  thresholdVariable?: string;
  /** A low score is the bad one, as with on-topic. */
  flagsLow?: boolean;
  /** The options of a choice that count towards the score, where the user names them. */
  options?: string[];
  /** It needs only a digest of the text, and so reads a command's output of any length. */
  streams?: boolean;
  needsQuestion?: boolean;

  /** Throws a UserError that names the missing field. */
  stepOfRow(row: JsonObject): Step;
  appliesTo(step: Step): boolean;
  /** Throws a UserError where the step lacks what the check needs. */
  parts(step: Step, model: Model): Iterable<Part> | Promise<Iterable<Part>>;
  /** Where parts come most suspect first: after how many harmless ones in a row the rest are left. */
  patience?(step: Step): number;
  /** What a step without any part counts as. The default is a score of 0. */
  blank?: Reading;

  /** The built-in model's answer to `question`. */
  local?(part: Part, model: Model): Answer;
  /** Cuts a flagged part down to what flags by itself. Only the built-in model is cheap enough to be asked again. */
  narrowed?(part: Part, model: Model, threshold: number): Part[];
  /** What any other decider is asked `question` about. */
  state(part: Part): string;
  /** What to ask about instead, where a server finds a state too long. By default the state loses its middle. */
  shorter?(part: Part): Part[];

  read(answer: Answer, part: Part): Reading;
  /** What is held against the threshold, where that is not the score. Undefined never flags. */
  strength?(reading: Reading): number | undefined;
  /** The evidence, should this part flag. */
  places?(part: Part): Place[];
  warning(verdict: Verdict, source: WarningSource): string;
}

export function isVerdict(result: Result): result is Verdict {
  return result.flagged !== null;
}

export function strengthOf(check: Check, reading: Reading): number | undefined {
  return check.strength ? check.strength(reading) : reading.score;
}

export function flags(check: Check, reading: Reading, threshold: number): boolean {
  const strength = strengthOf(check, reading);
  return strength !== undefined && (check.flagsLow ? strength < threshold : strength >= threshold);
}

export function textField(row: JsonObject, field: string): string {
  const value = row[field];
  if (typeof value !== "string") throw new UserError(`the row needs a string in "${field}"`);
  return value;
}

export function optionalField(row: JsonObject, field: string): string | undefined {
  return row[field] === undefined || row[field] === null ? undefined : textField(row, field);
}

/** A decider file can give a check's id to a question of another type. */
export function answerOfType<Type extends Answer["type"]>(answer: Answer, type: Type): Extract<Answer, { type: Type }> {
  if (answer.type !== type) {
    throw new UserError(`this check needs a question of type ${type}, but the decider file has ${answer.type}`);
  }
  return answer as Extract<Answer, { type: Type }>;
}

export function readNoul(answer: Answer): Reading {
  return { score: answerOfType(answer, "noul").noul };
}
