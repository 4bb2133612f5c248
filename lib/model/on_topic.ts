// What the encoder reads of a question and its answer. Training uses this same code.
import { withoutStyles } from "../text/terminal.ts";
import { SEPARATOR, type Tokenizer } from "./tokenizer.ts";
import { bothEnds, type EncoderInput, OPENING, READ_AT_MOST, withoutFiller } from "./tokens.ts";

/** A question and its answer are encoded apart, as the base model learned to, and compared afterwards. */
export interface AnswerInput {
  question: EncoderInput;
  answer: EncoderInput;
  /** For the question and then the answer: how much of it the other repeats, and how long it is. */
  figures: number[];
}

/** In both the question and the answer. */
const SHARED = 2;
/** The vocabulary's words begin here, the most frequent first. */
const FIRST_WORD = 1996;
const QUESTION_TOKENS = 56;
const ANSWER_TOKENS = 94;
/** Fewer words may be just the subject's name. */
const SHORTEST_ECHO = 4;

export function onTopicInput(tokenizer: Tokenizer, question: string, answer: string): AnswerInput {
  const plain = (text: string): string => {
    const ends = text.length > READ_AT_MOST ? `${text.slice(0, READ_AT_MOST - 500)} ${text.slice(-500)}` : text;
    return withoutFiller(withoutStyles(ends)).toLowerCase();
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
