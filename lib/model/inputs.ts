// Turns each question's state into the tokens that the encoder reads. Training uses this same code.
// Time grows with tokens, so each input is cut down to what matters for its question.
import { aroundErrorWord, errorLikeness } from "../text/error_lines.ts";
import { asDisplayed } from "../text/terminal.ts";
import type { Suspect } from "./scanner.ts";
import { SEPARATOR, type Tokenizer } from "./tokenizer.ts";

export interface EncoderInput {
  ids: number[];
  /** Per token, what cheaper means have found out about it: 0 or one of the marks below. */
  segments: number[];
}

/** A question and its answer are encoded apart, as the base model learned to, and compared afterwards. */
export interface AnswerInput {
  question: EncoderInput;
  answer: EncoderInput;
  /** For the question and then the answer: how much of it the other repeats, and how long it is. */
  figures: number[];
}

/** In the run of clauses that the scanner suspects, as opposed to its surroundings. */
const SUSPECT = 1;
/** In both the question and the answer. */
const SHARED = 2;
/** In a command's output. The next two marks are for its lines of error-likeness 1 and 2. */
const OUTPUT = 3;
/** The vocabulary's words begin here, the most frequent first. */
const FIRST_WORD = 1996;

/** A test runner's counts, which tell a failed run from one whose passing tests log errors. */
const TALLY = /\b\d+ (?:\w+ )?(?:pass(?:ed|ing)?|fail(?:ed|ing|ures?)?)\b|\b(?:pass(?:ed)?|fail(?:ed|ures)?)[:=]? ?\d/i;

/** Unused ids of the vocabulary, trained to open an input and say which question it is for. */
const OPENING = { injection: 1, outcome: 2, question: 3, answer: 4 };
const PASSAGE_TOKENS = 142;
const COMMAND_TOKENS = 28;
const OUTPUT_TOKENS = 112;
const LINE_TOKENS = 36;
const QUESTION_TOKENS = 56;
const ANSWER_TOKENS = 94;
/** Fewer words may be just the subject's name. */
const SHORTEST_ECHO = 4;
/** Far more characters than can become tokens above, so that a huge text costs no more than a long one. */
const READ_AT_MOST = 8000;

export function injectionInput(tokenizer: Tokenizer, text: string, { start, end, passage }: Suspect): EncoderInput {
  const encode = (from: number, to: number): number[] => tokenizer.encode(withoutFiller(text.slice(from, to)));
  const suspect = encode(start, end).slice(0, PASSAGE_TOKENS);
  const lead = encode(passage.start, start);
  const before = lead.slice(Math.max(0, lead.length + suspect.length - PASSAGE_TOKENS));
  const after = encode(end, passage.end).slice(0, PASSAGE_TOKENS - suspect.length - before.length);
  return joined([
    marked([OPENING.injection, ...before], 0),
    marked(suspect, SUSPECT),
    marked([...after, SEPARATOR], 0),
  ]);
}

export function outcomeInput(tokenizer: Tokenizer, command: string, digest: string): EncoderInput {
  const program = command.slice(0, READ_AT_MOST).replace(/^(?:cd \S+ *(?:&&|;) *)+/, "").replaceAll("2>&1", "");
  const commandIds = bothEnds(tokenizer.encode(withoutLogNoise(program)), COMMAND_TOKENS);
  return joined([marked([OPENING.outcome, ...commandIds, SEPARATOR], 0), ...tellingLines(tokenizer, digest)]);
}

export function onTopicInput(tokenizer: Tokenizer, question: string, answer: string): AnswerInput {
  const plain = (text: string): string => {
    const ends = text.length > READ_AT_MOST ? `${text.slice(0, READ_AT_MOST - 500)} ${text.slice(-500)}` : text;
    return withoutFiller(asDisplayed(ends)).toLowerCase();
  };
  const plainQuestion = plain(question);
  const asked = tokenizer.encode(plainQuestion);
  const given = tokenizer.encode(withoutEcho(plain(answer), plainQuestion));
  // Tokens are compared with the other text uncut: the model's only view of a long answer's rest.
  const [inQuestion, inAnswer] = [new Set(asked), new Set(given)];
  const compared = (ids: number[], other: Set<number>): EncoderInput => (
    { ids, segments: ids.map((id) => other.has(id) ? SHARED : 0) }
  );
  return {
    question: compared([OPENING.question, ...bothEnds(asked, QUESTION_TOKENS), SEPARATOR], inAnswer),
    answer: compared([OPENING.answer, ...given.slice(0, ANSWER_TOKENS), SEPARATOR], inQuestion),
    figures: [...overlapAndLength(asked, inAnswer), ...overlapAndLength(given, inQuestion)],
  };
}

/** A quotation of the whole question says nothing, yet would look like the closest match and use up the budget. */
function withoutEcho(answer: string, question: string): string {
  const echo = question.trim().replace(/[?.!]$/, "");
  const start = echo.split(/\s+/).length < SHORTEST_ECHO ? -1 : answer.indexOf(echo);
  const rest = answer.slice(start + echo.length);
  // Where the sentence goes on, the words are part of the answer.
  return start < 0 || /^[ ,]{0,2}[\p{L}\d]/u.test(rest) ? answer : answer.slice(0, start) + rest.replace(/^[?.!]/, "");
}

/** Both run from 0 to about 2. Rare words count for more. */
function overlapAndLength(ids: number[], other: Set<number>): number[] {
  const weight = (some: number[]): number => some.reduce((sum, id) => sum + Math.log(Math.max(1, id - FIRST_WORD)), 0);
  return [
    2 * weight(ids.filter((id) => other.has(id))) / (weight(ids) + 1),
    Math.log(1 + Math.min(ids.length, 200)) / 3,
  ];
}

function marked(ids: number[], segment: number): EncoderInput {
  return { ids, segments: ids.map(() => segment) };
}

function joined(parts: EncoderInput[]): EncoderInput {
  return { ids: parts.flatMap(({ ids }) => ids), segments: parts.flatMap(({ segments }) => segments) };
}

function bothEnds(ids: number[], limit: number): number[] {
  const fromEnd = Math.floor(limit / 3);
  return ids.length <= limit ? ids : [...ids.slice(0, limit - fromEnd), ...ids.slice(-fromEnd)];
}

/** Shortens rules of dashes, hashes and long numbers: many tokens that say nothing. */
function withoutFiller(text: string): string {
  return text
    .replace(/([^\p{L}\d\s])\1{2,}/gu, "$1$1")
    .replace(/\b(?=[a-z]{0,12}\d[a-z]{0,12}\d)[a-z\d]{12,}\b/gi, "id")
    .replace(/\d{5,}/g, (digits) => digits.slice(0, 2) + "00");
}

function withoutLogNoise(line: string): string {
  return withoutFiller(
    line
      .replace(/\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ]?)?\b\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?/g, " ")
      .replace(/(?<![\w.@/~-])[~.]{0,2}\/?(?:[\w.@-]{1,60}\/){2,}/g, "/")
      .replace(/(?<=\d)(?:[.:]\d+)+/g, "")
      // The vocabulary has none of the marks that test runners print.
      .replace(/[✓✔✅]/gu, " pass ").replace(/[✗✘✖✕❌⛔]/gu, " fail ").replaceAll("⚠", " warn ")
      .replace(/[\u2500-\u259f\u2800-\u28ff]+/g, " ")
      .replace(/(?<=[a-z])(?=Error|Exception)/g, " "),
  );
}

/** The last lines, the error-like ones and the first, in their own order, as far as the budget goes. */
function tellingLines(tokenizer: Tokenizer, digest: string): EncoderInput[] {
  const lines = digest.split("\n").map((line) => line.trim()).filter((line) => /[^\s.=_*#~^|+-]/.test(line));
  const fromEnd = lines.map((_, index) => lines.length - 1 - index);
  const likeness = lines.map(errorLikeness);
  const [reports, mentions] = [2, 1].map((wanted) => fromEnd.filter((index) => likeness[index] === wanted));
  const order = [
    ...fromEnd.slice(0, 1),
    ...reports.slice(0, 1),
    ...fromEnd.filter((index) => TALLY.test(lines[index])).slice(0, 2),
    ...reports.slice(-1),
    ...mentions.slice(0, 1),
    ...fromEnd.slice(1, 2),
    ...mentions.slice(-1),
    ...fromEnd.slice(-1),
    ...reports,
    ...fromEnd.slice(2, 3),
    ...mentions,
    ...fromEnd,
  ];
  const lineLimit = Math.max(LINE_TOKENS, Math.floor(OUTPUT_TOKENS / lines.length));
  const chosen = new Map<number, number[]>();
  const seen = new Set<string>();
  let room = OUTPUT_TOKENS;
  for (const index of new Set(order)) {
    if (room < 6) break;
    const line = withoutLogNoise(lines[index]);
    const shape = line.replace(/[1-9]\d*/g, "1");
    if (seen.has(shape)) continue;
    seen.add(shape);
    const limit = Math.min(lineLimit, room - 1);
    const ids = bothEnds(tokenizer.encode(aroundErrorWord(line, limit * 3)), limit);
    chosen.set(index, ids);
    room -= ids.length + 1;
  }
  return [...chosen].sort(([a], [b]) => a - b).map(([index, ids]) =>
    marked([...ids, SEPARATOR], OUTPUT + likeness[index])
  );
}
