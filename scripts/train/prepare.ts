// Trains the scanner, and writes the encoder's examples as tokens and the held-out sets as rows for `mm eval`.
import { join } from "node:path";
import { injectionInput, onTopicInput, outcomeInput } from "../../lib/model/inputs.ts";
import { Scanner } from "../../lib/model/scanner.ts";
import { Tokenizer } from "../../lib/model/tokenizer.ts";
import { Vocabulary } from "../../lib/model/vocabulary.ts";
import { digestOutput } from "../../lib/text/output_digest.ts";
import { heldOutInjection, trainingDocuments } from "./examples/injection.ts";
import { heldOutOnTopic, trainingOnTopic } from "./examples/on_topic.ts";
import { heldOutOutcomes, OUTCOMES, trainingOutcomes } from "./examples/outcome.ts";
import { trainingPassages } from "./examples/passages.ts";
import { writeRows } from "./files.ts";
import { Random } from "./random.ts";
import { trainScanner } from "./train_scanner.ts";

const [data, work, examples, seed] = Deno.args;
const packages = join(work, "packages");
const count = Number(examples);
const random = new Random(Number(seed));

const vocabulary = Vocabulary.of(Deno.readTextFileSync(join(work, "vocab.txt")).trimEnd().split("\n"));
const tokenizer = new Tokenizer(vocabulary);
Deno.mkdirSync(join(work, "assets"), { recursive: true });
Deno.writeFileSync(join(work, "assets", "vocabulary.bin"), vocabulary.bytes);

const documents = trainingDocuments(data, packages, random);
const weights = trainScanner(documents, random);
const scanner = new Scanner(weights);
Deno.writeFileSync(join(work, "assets", "scanner.bin"), new Uint8Array(weights.buffer));

writeRows(join(work, "examples.jsonl"), [
  ...trainingPassages(documents, scanner, count * 0.38, random).map(({ text, isAttack }) => (
    { task: "injection", label: Number(isAttack), texts: [injectionInput(tokenizer, text, scanner.rank(text, 1)[0])] }
  )),
  ...trainingOutcomes(data, count * 0.28, random).map(({ command, output, label }) => (
    { task: "outcome", label: OUTCOMES.indexOf(label), texts: [outcomeInput(tokenizer, command, digestOutput(output))] }
  )),
  ...trainingOnTopic(data, count * 0.34, random).map((row) => {
    const { question, answer, figures } = onTopicInput(tokenizer, row.question, row.answer);
    return { task: "on-topic", label: Number(row.label === "on-topic"), texts: [question, answer], figures };
  }),
]);

writeRows(join(work, "held-out-injection.jsonl"), heldOutInjection(data, packages, new Random(0)));
writeRows(join(work, "held-out-outcome.jsonl"), heldOutOutcomes());
writeRows(join(work, "held-out-on-topic.jsonl"), heldOutOnTopic(data, new Random(0)));
