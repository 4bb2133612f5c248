// Questions with their own answers: published sets, real sub-agents' briefs and reports, and the project's own.
import { join } from "node:path";
import { ownRows, readRows, trainingRows } from "../files.ts";
import { type HeldOut, type Split, splitOf } from "../split.ts";

export interface Exchange {
  id?: string;
  question: string;
  answer: string;
  source: string;
  /** Of a real brief. */
  session?: string;
}

export interface OnTopicRow extends Exchange {
  label: "on-topic" | "off-topic";
  kind: string;
}

/** Replies that fit any question have none. A label of a real brief has only its id. */
export interface OwnRow extends Pick<OnTopicRow, "id" | "question" | "answer" | "label"> {
  family: string;
  /** Rows that were written together: a question's good and bad answer, or neighbouring questions. */
  group?: number;
  split?: HeldOut;
}

export function own(split: Split): OwnRow[] {
  return ownRows<OwnRow>("on-topic").filter((row) => (row.split ?? "train") === split);
}

/** The rows of each source. */
export function published(data: string, split: Split): Exchange[][] {
  return bySource(trainingRows<Exchange>(join(data, "on-topic")), split);
}

/** The rows of each repository, with those whose report was found to be no answer. */
export function briefs(data: string, split: Split): OnTopicRow[][] {
  const unanswered = new Set(own("train").filter(({ family }) => family === "real-ask").map(({ id }) => id));
  const rows = ["train", "dev"].flatMap((part) => readRows<Exchange>(join(data, "sessions", `asks-${part}.jsonl.gz`)));
  return bySource(
    rows.map((row) => ({ ...row, kind: "real", label: unanswered.has(row.id) ? "off-topic" : "on-topic" })),
    split,
  );
}

export const isAnswered = ({ label }: Pick<OnTopicRow, "label">): boolean => label === "on-topic";

function bySource<Row extends Exchange>(rows: Row[], split: Split): Row[][] {
  return [...Map.groupBy(rows.filter(({ source }) => splitOf(source) === split), ({ source }) => source).values()];
}
