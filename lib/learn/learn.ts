// From a question's examples to its head.
import type { Question } from "../decide/decider.ts";
import { tokensOf } from "../model/embedding.ts";
import type { Example } from "./examples.ts";
import { fitHead, type Fitted } from "./fit.ts";
import { descriptionsOf, labelsOf } from "./labels.ts";

/** Nearly all the time goes here, so the caller chooses the threads and what is remembered. */
export type Embedder = (texts: number[][]) => Promise<Float32Array[]>;

export async function learn(question: Question, examples: Example[], embedAll: Embedder): Promise<Fitted> {
  const texts = [...descriptionsOf(question).map((text, label) => ({ text, label })), ...examples];
  const tokens = texts.map(({ text }) => tokensOf(text));
  const vectors = await embedAll(tokens);
  const samples = texts.map(({ label }, at) => ({ label, tokens: tokens[at], vector: vectors[at] }));
  return fitHead(labelsOf(question), samples.slice(-examples.length), samples.slice(0, -examples.length));
}
