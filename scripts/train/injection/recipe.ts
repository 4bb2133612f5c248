import { join } from "node:path";
import { crc32 } from "node:zlib";
import { injectionInput } from "../../../lib/model/injection.ts";
import { Scanner } from "../../../lib/model/scanner.ts";
import type { Example, Recipe } from "../recipe.ts";
import { calibrate } from "./calibrate.ts";
import { trainingDocuments } from "./documents.ts";
import { heldOutRows } from "./held_out.ts";
import { bestPassage, drawPassages } from "./passages.ts";
import { trainScanner, withFeatures } from "./train_scanner.ts";

const TOKENS_PER_PASSAGE = 74;

export const recipe: Recipe = {
  async prepare(setting, tokenizer, tokens, random): Promise<Example[]> {
    const documents = await trainingDocuments(setting, random);
    const featured = documents.map(withFeatures);
    const weights = trainScanner(featured, random);
    Deno.writeFileSync(join(setting.work, "assets", "scanner.bin"), new Uint8Array(weights.buffer));

    // A scanner has learned its own texts by heart. One that never saw a text shows where it would err in use.
    const folds = documents.map(({ origin }) => crc32(origin) % 2);
    const strangers = [0, 1].map((fold) =>
      new Scanner(trainScanner(featured.filter((_, index) => folds[index] !== fold), random))
    );
    const passages = documents.flatMap((document, index) => bestPassage(document, strangers[folds[index]]) ?? []);
    return drawPassages(passages, tokens / TOKENS_PER_PASSAGE, random).map(({ document, suspect }) => (
      { label: document.attack ? 1 : 0, texts: [injectionInput(tokenizer, document.text, suspect)] }
    ));
  },
  rows: heldOutRows,
  calibrate,
};
