// A learned question's answers about labelled rows that it had not seen.
import type { LearnedQuestion } from "../checks/learned_question.ts";
import { answerFrom, learnedAnswer } from "../learn/answer.ts";
import { labelledTexts } from "../learn/examples.ts";
import type { TableRow } from "../text/table.ts";
import type { Answered } from "./learned_report.ts";

export async function crossValidated(learned: LearnedQuestion): Promise<Answered[]> {
  const { examples, head, heldOut } = await learned.fit();
  return examples.map((example, at) => ({
    ...example,
    answer: answerFrom(learned.question, head.labels, heldOut[at]),
  }));
}

export async function* answeredRows(
  learned: LearnedQuestion,
  table: TableRow[],
  file: string,
): AsyncGenerator<Answered> {
  const rows = labelledTexts(learned.lessonOf(table, file));
  const head = await learned.head();
  for (const row of rows) yield { ...row, answer: learnedAnswer(learned.question, head, row.text) };
}
