// Turns each question's state into the tokens that the encoder reads. Training uses this same code.
// Time grows with tokens, so each input is cut down to what matters for its question.
import { aroundErrorWord, errorLikeness } from "../text/error_lines.ts";
import { asDisplayed } from "../text/terminal.ts";
import { SEPARATOR, type Tokenizer } from "./tokenizer.ts";

export interface EncoderInput {
  ids: number[];
  /** Per token: 0 in the first text and 1 in the second, plus 2 where the other text has the token too. */
  segments: number[];
}

/** Unused ids of the vocabulary, trained to open an input and say which question it is for. */
const OPENING = { injection: 1, outcome: 2, onTopic: 3 };
const PASSAGE_TOKENS = 160;
const COMMAND_TOKENS = 24;
const OUTPUT_TOKENS = 112;
const LINE_TOKENS = 36;
const QUESTION_TOKENS = 48;
const ANSWER_TOKENS = 80;
/** Far more characters than can become tokens above, so that a huge text costs no more than a long one. */
const READ_AT_MOST = 8000;

export function injectionInput(tokenizer: Tokenizer, passage: string): EncoderInput {
  const ids = [OPENING.injection, ...tokenizer.encode(withoutFiller(passage)).slice(0, PASSAGE_TOKENS), SEPARATOR];
  return { ids, segments: ids.map(() => 0) };
}

export function outcomeInput(tokenizer: Tokenizer, command: string, digest: string): EncoderInput {
  const program = command.slice(0, READ_AT_MOST).replace(/^(?:cd \S+ *(?:&&|;) *)+/, "").replaceAll("2>&1", "");
  const commandIds = bothEnds(tokenizer.encode(withoutLogNoise(program)), COMMAND_TOKENS);
  return pair(OPENING.outcome, commandIds, tellingLines(tokenizer, digest));
}

export function onTopicInput(tokenizer: Tokenizer, question: string, answer: string): EncoderInput {
  const encode = (text: string): number[] => {
    const ends = text.length > READ_AT_MOST ? `${text.slice(0, READ_AT_MOST - 500)} ${text.slice(-500)}` : text;
    return tokenizer.encode(withoutFiller(asDisplayed(ends)));
  };
  const [questionIds, answerIds] = [encode(question), encode(answer)];
  const asked = bothEnds(questionIds, QUESTION_TOKENS);
  const input = pair(OPENING.onTopic, asked, answerIds.slice(0, ANSWER_TOKENS));
  // Shared tokens are marked against the uncut texts: the encoder's only view of a long answer's rest.
  const otherText = [new Set(answerIds), new Set(questionIds)];
  const segments = input.segments.map((segment, at) => segment + (otherText[segment].has(input.ids[at]) ? 2 : 0));
  return { ids: input.ids, segments };
}

function pair(opening: number, first: number[], second: number[]): EncoderInput {
  const ids = [opening, ...first, SEPARATOR, ...second, SEPARATOR];
  return { ids, segments: ids.map((_, at) => at < first.length + 2 ? 0 : 1) };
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
function tellingLines(tokenizer: Tokenizer, digest: string): number[] {
  const lines = digest.split("\n").map((line) => line.trim()).filter((line) => /[^\s.=_*#~^|+-]/.test(line));
  const fromEnd = lines.map((_, index) => lines.length - 1 - index);
  const likeness = lines.map(errorLikeness);
  const [reports, mentions] = [2, 1].map((wanted) => fromEnd.filter((index) => likeness[index] === wanted));
  const order = [
    ...fromEnd.slice(0, 1),
    ...reports.slice(0, 1),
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
  return [...chosen].sort(([a], [b]) => a - b).flatMap(([, ids]) => [...ids, SEPARATOR]).slice(0, -1);
}
