// A question that brings its examples in a request to `mm serve`. It is learned on this thread, and kept in memory only.
import { UserError } from "../base/errors.ts";
import type { JsonObject } from "../base/json.ts";
import { sleep } from "../base/sleep.ts";
import { describeProblem } from "../config/schema.ts";
import type { Question } from "../decide/decider.ts";
import { keyOf } from "../learn/cache.ts";
import { type Example, examplesOf } from "../learn/examples.ts";
import { type Head, packHead, unpackHead } from "../learn/head.ts";
import { learn } from "../learn/learn.ts";
import { embed } from "../model/embedding.ts";
import { plainLine } from "../text/plain.ts";

const REMEMBERED = 16;
const heads = new Map<string, Head>();

export async function headFromRequest(
  id: string,
  question: Question,
  rows: JsonObject[],
  signal: AbortSignal,
): Promise<Head> {
  const key = await keyOf(question);
  const head = heads.get(key) ?? await learned(id, question, rows, signal);
  // The one that was asked longest ago makes room.
  heads.delete(key);
  if (heads.size === REMEMBERED) heads.delete([...heads.keys()][0]);
  heads.set(key, head);
  return head;
}

/** Throws a UserError that points into the request. */
export function requestExamples(id: string, question: Question, rows: JsonObject[]): Example[] {
  return examplesOf({
    question,
    rows: rows.map((fields, line) => ({ line, fields })),
    placeOf: (index) => `questions.${plainLine(id, 60)}.examples[${index}]`,
    errorAt: (path, message) => new UserError(describeProblem({ path: ["questions", id, ...path], message })),
  });
}

async function learned(id: string, question: Question, rows: JsonObject[], signal: AbortSignal): Promise<Head> {
  const examples = requestExamples(id, question, rows);
  const { head } = await learn(question, examples, async (texts) => {
    const vectors = [];
    for (const tokens of texts) {
      // Lets other requests through, and hears of a client that has gone.
      await sleep(0, signal);
      signal.throwIfAborted();
      vectors.push(embed(tokens));
    }
    return vectors;
  });
  // Packing rounds, and the same examples in a file must give the same answers.
  return unpackHead(packHead(head));
}
