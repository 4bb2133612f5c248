// The arithmetic of learning, on made-up embeddings whose truth is known.
import assert from "node:assert/strict";
import { addOuter, dot, solverOf, symmetricZeros } from "../../lib/learn/algebra.ts";
import { fitHead } from "../../lib/learn/fit.ts";
import { packHead, probabilitiesFrom, signalsOf, unpackHead } from "../../lib/learn/head.ts";
import { WIDTH } from "../../lib/model/encoder.ts";

/** Texts of two labels, which share a subject and differ by `gap` in a cloud of noise. */
function world(gap: number) {
  let seed = 7;
  const noise = () => (seed = seed * 48271 % 2147483647) / 2147483647 - 0.5;
  const direction = () => Float32Array.from({ length: WIDTH }, noise);
  const unit = (vector) => {
    const length = Math.hypot(...vector);
    return vector.map((value) => value / length);
  };
  const [subject, ...centres] = [direction(), direction(), direction()];
  const sample = (label: number) => ({
    label,
    tokens: [],
    vector: unit(direction().map((value, at) => value + subject[at] + gap * centres[label][at])),
  });
  return {
    samples: (count: number, every = 2) => Array.from({ length: count }, (_, at) => sample(at % every ? 1 : 0)),
    foreign: { tokens: [], vector: unit(direction()) },
  };
}

const headOf = (examples) => unpackHead(packHead(fitHead(["a", "b"], examples, []).head));
const ask = (head, text) => probabilitiesFrom(signalsOf(text, head, head.priors), head);
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

function scored(head, samples) {
  const answers = samples.map((sample) => ask(head, sample));
  return {
    accuracy: mean(answers.map((answer, at) => Number(answer[samples[at].label] > 0.5))),
    claimed: mean(answers.map((answer) => Math.max(...answer))),
  };
}

Deno.test("the solver undoes a product", () => {
  const rows = [[2, 1, 0, 1], [0, 3, 1, 0], [1, 0, 1, 2], [0, 1, 0, 1]].map((row) => Float32Array.from(row));
  const matrix = symmetricZeros(4);
  for (const row of rows) addOuter(matrix, row, 1);
  const wanted = Float32Array.of(1, -2, 3, 0.5);
  const product = wanted.map((_, at) => rows.reduce((total, row) => total + row[at] * dot(row, wanted), 0));
  solverOf(matrix)(product).forEach((value, at) => assert.ok(Math.abs(value - wanted[at]) < 1e-9));
});

for (const [count, every, gap, slack] of [[20, 2, 0.2, 0.15], [400, 2, 0.08, 0.06], [300, 6, 0.1, 0.06]]) {
  Deno.test(`with ${count} examples, one in ${every} of a label, new texts are right as often as claimed`, () => {
    const { samples } = world(gap);
    const { accuracy, claimed } = scored(headOf(samples(count, every)), samples(400, every));
    assert.ok(accuracy > 1 - 1 / every + 0.03 && accuracy < 0.99, `accuracy ${accuracy}`);
    assert.ok(Math.abs(claimed - accuracy) < slack, `claimed ${claimed}, reached ${accuracy}`);
  });
}

Deno.test("labels that mean nothing earn no confidence, and cross-validation does not flatter them", () => {
  const { samples } = world(0);
  const examples = samples(100);
  const { head, heldOut } = fitHead(["a", "b"], examples, []);
  assert.ok(scored(head, samples(100)).claimed < 0.65);
  assert.ok(mean(heldOut.map((answer, at) => answer[examples[at].label])) < 0.6);
});

Deno.test("a text unlike every example gets even odds, however well the labels separate", () => {
  const { samples, foreign } = world(1);
  const head = headOf(samples(20));
  assert.ok(scored(head, samples(20)).claimed > 0.9);
  assert.deepEqual(ask(head, foreign), [0.5, 0.5]);
});

Deno.test("examples that embed alike give numbers, not NaN", () => {
  const [one] = world(1).samples(1);
  const head = headOf([0, 0, 0, 1, 1, 1].map((label) => ({ ...one, label })));
  assert.deepEqual(ask(head, one), [0.5, 0.5]);
});
