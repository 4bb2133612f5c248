// A head's answer about a text of any length.
import { UserError } from "../base/errors.ts";
import { MAX_LEARNED_TEXT_LENGTH } from "../base/limits.ts";
import { answerOf, sum } from "../decide/answers.ts";
import { type Answer, type Question, roundedChoice } from "../decide/decider.ts";
import { costOf, embed, PASS_TOKENS, tokensOf } from "../model/embedding.ts";
import { ramp } from "./algebra.ts";
import { type Head, probabilitiesFrom, signalsOf, wordScores } from "./head.ts";
import { YES } from "./labels.ts";

/** What the encoder reads of one text: about what a standard check spends. */
const TOKEN_BUDGET = 2 * (PASS_TOKENS + 2);
/** Between these probabilities of a yes, one part goes from having a vote to deciding alone. */
const DECISIVE = { from: 0.5, to: 0.8 };
/** A part's vote grows with this power of its confidence, so that many vague parts do not drown a telling one. */
const VOTE_POWER = 4;
const AFTER_LINE_OR_SENTENCE = /\n|(?<=[.!?]) |(?<=[。！？])/;

/** What the encoder reads is added to `usage`. */
export function learnedAnswer(
  question: Question,
  head: Head,
  text: string,
  usage: { tokens: number } = { tokens: 0 },
): Answer {
  const isNoul = question.type === "noul";
  const parts = withinBudget(mostTellingFirst(partsOf(text, head), head, isNoul));
  const judged = parts.map((tokens) =>
    probabilitiesFrom(signalsOf({ tokens, vector: embed(tokens) }, head, head.priors), head)
  );
  usage.tokens += sum(parts.map(costOf));
  return answerFrom(question, head.labels, isNoul ? yesOfAnyPart(judged) : vote(judged));
}

export function answerFrom(question: Question, labels: string[], probabilities: number[]): Answer {
  if (question.type === "noul") return answerOf("", question, { true: probabilities[YES] });
  const outcomes = question.type === "choice" ? labels : Object.keys(labels);
  const choice = roundedChoice(Object.fromEntries(outcomes.map((outcome, at) => [outcome, probabilities[at]])));
  return answerOf("", question, choice.probabilities);
}

/** The text itself if it is no longer than the examples, and else its lines and sentences, with the short ones joined. */
function partsOf(text: string, { wholeTokens, shortestPart }: Head): number[][] {
  if (text.length > MAX_LEARNED_TEXT_LENGTH) {
    throw new UserError(`a learned question reads ${MAX_LEARNED_TEXT_LENGTH} characters at most; split the text`);
  }
  const units = text.split(AFTER_LINE_OR_SENTENCE).map(tokensOf);
  if (sum(units.map(({ length }) => length)) <= wholeTokens) return [units.flat()];
  const longest = Math.min(wholeTokens, PASS_TOKENS);
  const parts: number[][] = [[]];
  for (const unit of units.flatMap((tokens) => evenPieces(tokens, longest))) {
    const last = parts.at(-1)!;
    if (last.length < shortestPart && last.length + unit.length <= longest) last.push(...unit);
    else parts.push(unit);
  }
  return [...new Map(parts.map((tokens) => [String.fromCharCode(...tokens), tokens])).values()];
}

function evenPieces(tokens: number[], longest: number): number[][] {
  const count = Math.ceil(tokens.length / longest);
  const cut = (piece: number): number => Math.round(piece * tokens.length / count);
  return Array.from({ length: count }, (_, piece) => tokens.slice(cut(piece), cut(piece + 1)));
}

/** By their words alone: those that most suggest a yes, or most favour one label. */
function mostTellingFirst(parts: number[][], { words }: Head, isNoul: boolean): number[][] {
  const ranked = parts.map((tokens) => {
    const scores = wordScores(tokens, words).map((score, label) => score - words.offsets[label]);
    return { tokens, lead: (isNoul ? scores[YES] : Math.max(...scores)) - sum(scores) / scores.length };
  });
  return ranked.sort((a, b) => b.lead - a.lead).map(({ tokens }) => tokens);
}

function withinBudget(parts: number[][]): number[][] {
  let spent = 0;
  return parts.filter((tokens) => (spent += costOf(tokens)) <= TOKEN_BUDGET);
}

function vote(parts: number[][]): number[] {
  const weights = parts.map((part) => (Math.max(...part) - 1 / part.length) ** VOTE_POWER + Number.EPSILON);
  return parts[0].map((_, label) => sum(parts.map((part, at) => part[label] * weights[at])) / sum(weights));
}

/** A statement about a text holds if it clearly holds of one part. */
function yesOfAnyPart(parts: number[][]): number[] {
  const strongest = parts.reduce((best, part) => part[YES] > best[YES] ? part : best);
  const say = ramp(strongest[YES], DECISIVE.from, DECISIVE.to);
  return vote(parts).map((probability, label) => say * strongest[label] + (1 - say) * probability);
}
