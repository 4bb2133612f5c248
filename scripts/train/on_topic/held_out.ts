// The rows that on-topic is calibrated on, or reported on.
import { join } from "node:path";
import { readRows, sessionSteps } from "../files.ts";
import { Random } from "../random.ts";
import { type HeldOut, splitOf } from "../split.ts";
import { canBorrow, filled, Lenders } from "./borrowing.ts";
import { briefs, type Exchange, isAnswered, type OnTopicRow, own, published } from "./sources.ts";

const ROWS_OF_A_SOURCE = 150;
/** Of the off-topic rows, as in the published dev set. The rest are on another subject. */
const SHARES = { neighbour: 0.4, nonAnswer: 0.25 };

const offTopic = ({ question, source }: Exchange, answer: string, kind: string): OnTopicRow => (
  { question, answer, source, kind, label: "off-topic" }
);

/** The calls of real sessions that the check would see. Nobody has read them. */
export function askSteps(data: string, split: HeldOut): (Exchange & { label: null })[] {
  return sessionSteps(data, split).flatMap(({ id, source, kind, failed, input: { prompt }, output }) =>
    kind === "ask" && !failed && typeof prompt === "string"
      ? [{ id, source, question: prompt, answer: output, label: null }]
      : []
  );
}

export function heldOutRows(data: string, split: HeldOut): Record<string, OnTopicRow[]> {
  const random = new Random(0);
  const real = briefs(data, split);
  const dev = readRows<OnTopicRow>(join(data, "on-topic", "dev.jsonl.gz"))
    .filter(({ source }) => (splitOf(source) === "report") === (split === "report"));
  return {
    "briefs": real.flat(),
    "swapped-reports": swappedReports(real.map((rows) => rows.filter(isAnswered)), random),
    "questions": [...dev, ...questions(data, split, random)],
    "written": own(split).filter(({ group }) => group).map((row) => ({ ...row, source: "written", kind: row.family })),
  };
}

/** Each brief with the report of another session of its repository, and with one from any other repository. */
function swappedReports(repositories: Exchange[][], random: Random): OnTopicRow[] {
  return repositories.flatMap((rows) => {
    const elsewhere = repositories.filter((other) => other !== rows).flat();
    return rows.flatMap((row) => {
      const lenders = {
        "same-repository": rows.filter(({ session }) => session !== row.session),
        "other-repository": elsewhere,
      };
      return Object.entries(lenders).filter(([, some]) => some.length > 0)
        .map(([kind, some]) => offTopic(row, random.pick(some).answer, kind));
    });
  });
}

function questions(data: string, split: HeldOut, random: Random): OnTopicRow[] {
  const sources = published(data, split);
  const replies = own(split).filter(({ group }) => !group);
  return sources.flatMap((rows) => {
    const lenders = new Lenders(rows);
    const elsewhere = sources.filter((other) => other !== rows).flat();
    const offTopicRows = (index: number): OnTopicRow[] => {
      const [row, way] = [rows[index], random.next()];
      if (way < SHARES.nonAnswer) {
        return [offTopic(row, filled(random.pick(replies).answer, row.question, random), "non-answer")];
      }
      const isNeighbour = way < SHARES.nonAnswer + SHARES.neighbour;
      const candidates = isNeighbour ? lenders.neighbours(index).map((at) => rows[at]) : random.draw(elsewhere, 20);
      const lender = candidates.find((candidate) => canBorrow(row, candidate));
      return lender ? [offTopic(row, lender.answer, isNeighbour ? "neighbour-negative" : "random-negative")] : [];
    };
    return random.draw([...rows.keys()], ROWS_OF_A_SOURCE)
      .flatMap((
        index,
      ): OnTopicRow[] => [{ ...rows[index], label: "on-topic", kind: "normal" }, ...offTopicRows(index)]);
  });
}
