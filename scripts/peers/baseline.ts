// Prints the rows of a file, each with a simple baseline's result, for `mm eval CHECK - --scored`.
import { readRows, trainingRows } from "../train/files.ts";
import { splitOf } from "../train/split.ts";
import { outcomeByPattern } from "./error_patterns.ts";
import { type Labelled, trainNgrams } from "./linear_ngrams.ts";
import { wordOverlap } from "./word_overlap.ts";

type Row = Record<string, string>;

const [check, path, trainingFolder] = Deno.args;
if (!(check === "injection" ? trainingFolder : ["outcome", "on-topic"].includes(check) && path)) {
  console.error("usage: baseline.ts injection ROWS DATA_FOLDER/injection | outcome ROWS | on-topic ROWS");
  Deno.exit(2);
}

function scorerOf(rows: Row[]): (row: Row) => object {
  if (check === "outcome") return ({ command = "", output }) => outcomeByPattern(command, output);
  if (check === "on-topic") {
    const overlap = wordOverlap(rows.map(({ question, answer }) => `${question}\n${answer}`));
    return ({ question, answer }) => ({ score: overlap(question, answer) });
  }
  // What the built-in model never saw, the baseline must not see either.
  const probability = trainNgrams(
    trainingRows<Labelled & { source: string; kind: string }>(trainingFolder)
      .filter(({ source, kind }) => splitOf(source) === "train" && kind !== "ambiguous"),
  );
  return ({ text }) => ({ score: probability(text) });
}

const rows = readRows<Row>(path);
const resultOf = scorerOf(rows);
for (const row of rows) console.log(JSON.stringify({ ...row, ...resultOf(row) }));
