// prepare.ts CHECK DATA WORK TOKENS: trains a check's first stage, and writes the encoder's examples as tokens.
import { join } from "node:path";
import { Tokenizer } from "../../lib/model/tokenizer.ts";
import { Vocabulary } from "../../lib/model/vocabulary.ts";
import { writeRows } from "./files.ts";
import { Random } from "./random.ts";
import { recipeOf } from "./recipe.ts";

const [check, data, work, tokens] = Deno.args;
for (const folder of ["assets", "examples"]) Deno.mkdirSync(join(work, folder), { recursive: true });

const vocabulary = Vocabulary.of(Deno.readTextFileSync(join(work, "vocab.txt")).trimEnd().split("\n"));
Deno.writeFileSync(join(work, "assets", "vocabulary.bin"), vocabulary.bytes);

const recipe = await recipeOf(check);
const examples = await recipe.prepare({ data, work }, new Tokenizer(vocabulary), Number(tokens), new Random(1));
writeRows(join(work, "examples", `${check}.jsonl`), examples);
console.log(`${check}: ${examples.length} examples`);
