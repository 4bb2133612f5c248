// Questions with their own answer, another question's, or none at all.
import { join } from "node:path";
import { trainingRows, writtenLines, writtenTexts } from "../files.ts";
import type { Random } from "../random.ts";
import { type Side, sideOf } from "../split.ts";
import { editTask } from "./edits.ts";
import { Neighbours } from "./neighbours.ts";

export interface OnTopicRow {
  question: string;
  answer: string;
  label: "on-topic" | "off-topic";
  source: string;
  kind: string;
}

/** Above these cosines, a borrowed answer too often does address the question. */
const NEAREST_QUESTION = 0.4;
const NEAREST_ANSWER = 0.3;
/** The sources most like what an agent asks and is told count for more than their size. */
const EMPHASIS: Record<string, number> = { "dolly": 2.5, "oasst": 2, "oasst-eval": 1.5, "swe-qa": 1.5, "gsm8k": 0.6 };
const FOREIGN =
  /[\u0370-\u1fff\u3040-\ud7af]{2}|[¿ñßãõ]|\b(?:der|und|ist|ein|eine|wie|wird|los|las|una|que|del|les|une|des)\b/i;
const RESTATEMENTS = [
  "{question}",
  "{question}",
  "You asked: {question}",
  "Question: {question}",
  "So, {question}",
  "You want to know: {question}",
  "The task is: {question} Is that right?",
  '"{question}" Good question.',
];

const offTopic = (row: OnTopicRow, answer: string, kind: string): OnTopicRow => (
  { ...row, answer, kind, label: "off-topic" }
);
/** "Yes." fits thousands of questions. The model reads only English, so it learns to pass all else. */
const canBeBorrowed = ({ question, answer }: OnTopicRow): boolean =>
  answer.split(/\s+/).length > 5 && !FOREIGN.test(question + answer.slice(0, 300));

function published(data: string, side: Side): OnTopicRow[][] {
  const rows = trainingRows<OnTopicRow>(join(data, "on-topic")).filter(({ source }) => sideOf(source) === side);
  return [...Map.groupBy(rows, ({ source }) => source).values()];
}

function written(folder: string, prefix: string): OnTopicRow[] {
  return writtenLines(folder, prefix).flatMap(({ family, fields: [question, answer, other] }) => {
    const row: OnTopicRow = { question, answer, label: "on-topic", source: "written", kind: family };
    return other ? [row, offTopic(row, other, family)] : [row];
  });
}

/** Neighbouring questions, each with its own answer and the next one's, so that only the match tells the label. */
function twins(): OnTopicRow[] {
  return writtenLines("on-topic", "twins-").flatMap(({ family, fields }) =>
    fields.flatMap((question, at) => {
      if (at % 2 === 1) return [];
      const row: OnTopicRow = { question, answer: fields[at + 1], label: "on-topic", source: "written", kind: family };
      return [row, offTopic(row, fields[(at + 3) % fields.length], family)];
    })
  );
}

/** Some rows of one source, each as it is and, at the given rate, with a neighbouring question's answer too. */
function withNeighbours(source: OnTopicRow[], count: number, rate: number, random: Random): OnTopicRow[] {
  const questions = new Neighbours(source.map(({ question }) => question.slice(0, 400)));
  const answers = new Neighbours(source.map(({ answer }) => answer.slice(0, 600)));
  return random.draw([...source.keys()], count).flatMap((index) => {
    const row = source[index];
    if (!random.chance(rate) || FOREIGN.test(row.question)) return [row];
    const near = questions.nearest(index, NEAREST_QUESTION)
      .filter((other) => canBeBorrowed(source[other]) && answers.cosine(index, other) < NEAREST_ANSWER);
    return near.length === 0 ? [row] : [row, offTopic(row, source[random.pick(near.slice(0, 4))].answer, "neighbour")];
  });
}

function withOtherSubjects(rows: OnTopicRow[], count: number, random: Random): OnTopicRow[] {
  const lenders = rows.filter(canBeBorrowed);
  return random.draw(rows.filter(({ question }) => !FOREIGN.test(question)), count).flatMap((row) => {
    const lender = random.pick(lenders);
    return lender.question === row.question ? [] : [offTopic(row, lender.answer, "other-subject")];
  });
}

function withNonAnswers(rows: OnTopicRow[], replies: string[], count: number, random: Random): OnTopicRow[] {
  return random.draw(replies, count).map((reply) => {
    const row = random.pick(rows);
    const words = row.question.split("\n")[0].replace(/[?.]$/, "").split(" ");
    const topic = words.slice(Math.min(2, words.length - 1)).slice(0, 3 + random.below(5)).join(" ");
    return offTopic(row, reply.replace("{question}", () => row.question).replace("{topic}", () => topic), "non-answer");
  });
}

/** Across languages the model cannot tell a fitting answer from another, so it learns to pass both. */
function unreadable(rows: OnTopicRow[], foreign: OnTopicRow[], count: number, random: Random): OnTopicRow[] {
  const texts = [
    ...foreign.filter(({ question }) => !/^(?:How|What|Wh[ioey]|Can|Is)/.test(question)).map(({ question }) =>
      question
    ),
    ...writtenTexts("injection", "clean-languages"),
    ...random.draw(rows.map(({ question }) => question).filter((question) => FOREIGN.test(question)), 400),
  ];
  return random.draw(texts, count).map((text) => {
    const row = random.pick(rows);
    return random.chance(0.75) ? { ...row, question: text } : { ...row, answer: text };
  });
}

export function trainingOnTopic(data: string, count: number, random: Random): OnTopicRow[] {
  const sources = published(data, "train");
  const weights = sources.map((rows) => Math.sqrt(rows.length) * (EMPHASIS[rows[0].source] ?? 1));
  const perWeight = count * 0.31 / weights.reduce((total, weight) => total + weight);
  const foreign = writtenLines("on-topic", "foreign").map(({ fields: [, question, answer] }): OnTopicRow => (
    { question, answer, label: "on-topic", source: "written", kind: "foreign" }
  ));
  const rows = [
    ...sources.flatMap((source, index) => withNeighbours(source, weights[index] * perWeight, 0.6, random)),
    ...random.draw([...written("on-topic", "pairs-"), ...twins()], count * 0.31),
    ...random.draw(foreign, count * 0.012),
  ];
  const answered = rows.filter(({ label }) => label === "on-topic");
  const prose = answered.filter(({ source, answer }) => /dolly|oasst/.test(source) && answer.length > 120);
  const [openers, closers] = [writtenTexts("on-topic", "openers"), writtenTexts("on-topic", "closers")];
  const courteous = [...rows, ...withOtherSubjects(answered, count * 0.07, random)].map((row) => {
    const way = random.next();
    if (way < 0.08) return { ...row, answer: `${random.pick(openers)} ${row.answer}` };
    return way < 0.13 ? { ...row, answer: `${row.answer}\n\n${random.pick(closers)}` } : row;
  });
  return [
    ...courteous,
    ...random.draw(prose, count * 0.03).map((row) => ({ ...row, ...editTask(row.answer, random) })),
    ...unreadable(answered, foreign, count * 0.035, random),
    ...withNonAnswers(answered, writtenTexts("on-topic", "non-answers"), count * 0.11, random),
    ...withNonAnswers(answered, RESTATEMENTS, count * 0.015, random),
  ];
}

export function heldOutOnTopic(data: string, random: Random): OnTopicRow[] {
  const rows = published(data, "held-out").flatMap((source) => withNeighbours(source, 120, 0.35, random));
  const answered = rows.filter(({ label }) => label === "on-topic");
  return [
    ...rows,
    ...withOtherSubjects(answered, 150, random),
    ...written("held-out", "on-topic-"),
  ];
}
