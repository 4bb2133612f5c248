import assert from "node:assert/strict";
import * as fc from "fast-check";
import { loadClasses, loadEncoder, loadRelevance, loadScanner, loadTokenizer } from "../../lib/model/load.ts";
import { injectionInput } from "../../lib/model/injection.ts";
import { injectionOdds, Model } from "../../lib/model/model.ts";
import { outcomeInput } from "../../lib/model/outcome.ts";
import { fitOdds } from "../../lib/model/relevance.ts";
import { VOCABULARY_SIZE } from "../../lib/model/vocabulary.ts";
import { digestOutput } from "../../lib/text/output_digest.ts";
import { compileKernel, KERNEL } from "../../scripts/kernel.ts";
import reference from "../fixtures/model_reference.json" with { type: "json" };

Deno.test("the tokenizer gives the original's ids", () => {
  for (const { text, ids } of reference.tokens) assert.deepEqual(loadTokenizer().encode(text), ids, text);
});

Deno.test("the int8 kernel stays close to PyTorch in float32", () => {
  const encoder = loadEncoder();
  const gaps = reference.passes.flatMap((pass, at) => {
    const [question, answer] = [encoder.states(reference.passes.at(at - 1)!), encoder.states(pass)];
    const onTopic = [
      fitOdds(loadRelevance().faults(question, answer, reference.figures), 0),
      loadRelevance().lexical(reference.figures),
    ];
    const glances = injectionOdds(pass).toArray().slice(0, -1);
    return [...loadClasses()(encoder.opening(pass)), ...glances, ...onTopic].map((logit, index) =>
      Math.abs(logit - pass.logits[index])
    );
  });
  // The on-topic head magnifies small differences, most of all for the empty text.
  assert.ok(Math.max(...gaps) < 0.5, `largest gap ${Math.max(...gaps)}`);
  assert.ok(gaps.reduce((a, b) => a + b) / gaps.length < 0.1);
});

Deno.test("a pass leaves nothing behind for the next", () => {
  const [short, long] = [reference.passes[0], reference.passes.at(-1)!];
  const before = loadEncoder().mean(short);
  loadEncoder().mean(long);
  assert.deepEqual(loadEncoder().mean(short), before);
  injectionOdds(long).next();
  assert.deepEqual(loadEncoder().mean(short), before, "after a pass that ended at a glance");
});

Deno.test("the committed kernel is what its source compiles to", async () => {
  assert.deepEqual(await compileKernel(), await Deno.readFile(KERNEL));
});

Deno.test("the model's files stay within 26 MB", () => {
  const folder = new URL(".", KERNEL);
  const sizes = [...Deno.readDirSync(folder)].map(({ name }) => Deno.statSync(new URL(name, folder)).size);
  assert.ok(sizes.reduce((a, b) => a + b) <= 26e6);
});

Deno.test("any text becomes an input that fits the encoder", () => {
  const text = fc.array(fc.string({ unit: "binary", maxLength: 40 }), { maxLength: 60, size: "max" })
    .map((lines) => lines.join(" error\n"));
  const tokenizer = loadTokenizer();
  fc.assert(
    fc.property(text, text, (first, second) => {
      const inputs = [
        ...loadScanner().rank(first).take(3).map((suspect) => injectionInput(tokenizer, first, suspect)),
        outcomeInput(tokenizer, new Model().triage(first, digestOutput(second).lines)),
      ];
      for (const { ids, segments } of inputs) {
        assert.ok(ids.length <= 144 && segments.length === ids.length);
        assert.ok(ids.every((id) => id > 0 && id < VOCABULARY_SIZE) && segments.every((segment) => segment < 6));
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});
