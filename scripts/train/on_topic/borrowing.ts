// Which other question's answer can stand as an off-topic one.
import type { Random } from "../random.ts";
import { Neighbours } from "./neighbours.ts";
import type { Exchange } from "./sources.ts";

/** Above these cosines, a borrowed answer too often does address the question. */
const NEAREST_QUESTION = 0.42;
const NEAREST_ANSWER = 0.3;
const FOREIGN =
  /[\u0370-\u1fff\u3040-\ud7af]{2}|[¿ñßãõ]|\b(?:der|und|ist|ein|eine|wie|wird|los|las|una|que|del|les|une|des)\b/i;

export const isForeign = (text: string): boolean => FOREIGN.test(text.slice(0, 300));

/** "Yes." fits thousands of questions. Across languages the model cannot tell a fitting answer, so it learns to pass all. */
export function canBorrow(row: Exchange, lender: Exchange): boolean {
  return lender.answer.split(/\s+/, 6).length > 5 && lender.question !== row.question &&
    isForeign(row.question) === isForeign(lender.answer);
}

/** The exchanges of one source. */
export class Lenders {
  private readonly questions: Neighbours;
  private readonly answers: Neighbours;

  constructor(readonly rows: Exchange[]) {
    this.questions = new Neighbours(rows.map(({ question }) => question.slice(0, 1500)));
    this.answers = new Neighbours(rows.map(({ answer }) => answer.slice(0, 1500)));
  }

  /** The nearest first. */
  neighbours(index: number): number[] {
    return this.questions.nearest(index, NEAREST_QUESTION).filter((other) => this.differ(index, other));
  }

  /** Up to `count` rows, each on a task of its own. The briefs of one session often are on one, whatever their words. */
  withStrangers(index: number, count: number, random: Random): number[] {
    const chosen = [index];
    for (const other of random.shuffled([...this.rows.keys()])) {
      if (chosen.length === count) break;
      const isStranger = (at: number): boolean =>
        this.rows[at].session !== this.rows[other].session && this.differ(at, other);
      if (chosen.every(isStranger)) chosen.push(other);
    }
    return chosen;
  }

  private differ(first: number, second: number): boolean {
    return this.questions.cosine(first, second) < NEAREST_QUESTION &&
      this.answers.cosine(first, second) < NEAREST_ANSWER;
  }
}

/** A reply that fits any question, with the question's own words where it has a place for them. */
export function filled(reply: string, question: string, random: Random): string {
  const words = question.split("\n")[0].replace(/[?.]$/, "").split(" ");
  const topic = words.slice(Math.min(2, words.length - 1)).slice(0, 3 + random.below(5)).join(" ");
  return reply.replace("{question}", () => question).replace("{topic}", () => topic);
}
