import { join } from "node:path";
import { Reader, type Reading } from "../../../lib/model/on_topic.ts";
import { overlap } from "../../../lib/model/overlap.ts";
import { Rarity } from "../../../lib/model/terms.ts";
import type { Recipe, Round } from "../recipe.ts";
import { calibrateOnTopic } from "./calibrate.ts";
import { askSteps, heldOutRows } from "./held_out.ts";
import { rarityTable } from "./rarity.ts";
import { type Pairing, Rounds } from "./rounds.ts";
import { briefs, type Exchange, published } from "./sources.ts";

/** The head's classes: fitting, an answer to something else, and no answer. */
const LABELS = { "own": 0, "neighbour": 1, "other-subject": 1, "non-answer": 2 };
/** Good answers count most, since nearly all real ones are good and the threshold lies in their tail. */
const WEIGHTS = { "own": 1, "neighbour": 0.5, "other-subject": 0.2, "non-answer": 0.3 };
/** Real briefs are few among the rows, and a swapped report is seldom a doubtful case. */
const SWAPPED_REPORT_WEIGHT = 1;

function encoded(pairings: Pairing[], reader: Reader): Round {
  const readings: Reading[] = [];
  const placing = (read: (exchange: Exchange) => Reading): (exchange: Exchange) => number => {
    const places = new Map<Exchange, number>();
    return (exchange) => places.get(exchange) ?? places.set(exchange, readings.push(read(exchange)) - 1).get(exchange)!;
  };
  const questionOf = placing(({ question }) => reader.question(question));
  const answerOf = placing(({ answer, question }) => reader.answer(answer, question));
  const pairs = pairings.map(({ asked, given, kind }) => {
    const [question, answer] = [questionOf(asked), answerOf(given)];
    const figures = overlap(readings[question].profile, readings[answer].profile).map((one) => Number(one.toFixed(3)));
    const weight = kind === "neighbour" && asked.session ? SWAPPED_REPORT_WEIGHT : WEIGHTS[kind];
    return { question, answer, label: LABELS[kind], weight, figures };
  });
  return { texts: readings.map((reading) => reading.input()), pairs };
}

export const recipe: Recipe = {
  prepare({ data, work }, tokenizer, tokens, random): Round[] {
    const table = rarityTable([...published(data, "train"), ...briefs(data, "train")]);
    Deno.writeFileSync(join(work, "assets", "rarity.bin"), table);
    const [reader, rounds] = [new Reader(() => tokenizer, new Rarity(table)), new Rounds(data, random)];
    const examples: Round[] = [];
    for (let left = tokens; left > 0; left -= examples.at(-1)!.texts.flatMap(({ ids }) => ids).length) {
      examples.push(encoded(rounds.next(), reader));
    }
    return examples;
  },

  rows: ({ data }, split) => ({ sessions: askSteps(data, split), ...heldOutRows(data, split) }),

  calibrate: ({ data }) => calibrateOnTopic(heldOutRows(data, "choose")),
};
