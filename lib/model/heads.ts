// The small layers that turn the encoder's states into log-odds. scripts/train/model.py has their twins.
import { WIDTH } from "./encoder.ts";
import type { AnswerInput } from "./on_topic.ts";

type Vector = ArrayLike<number>;
type Layer = (input: Vector) => number[];

const TRAITS = 11;
const HIDDEN = 48;
/** The cosine, and the four figures of an AnswerInput. */
const FIGURES = 5;

export class Heads {
  /** Injection, then success, nothing-found and error. */
  readonly classes: Layer;
  private readonly questionTraits: Layer;
  private readonly answerTraits: Layer;
  private readonly hidden: Layer;
  private readonly relevance: Layer;

  /** Each layer's matrix, a row an output, then its biases. */
  constructor(weights: Float32Array) {
    let next = 0;
    const layer = (inputs: number, outputs: number): Layer => {
      const own = weights.subarray(next, next += (inputs + 1) * outputs);
      return (input) =>
        Array.from(
          { length: outputs },
          (_, row) => dot(input, own.subarray(row * inputs)) + own[inputs * outputs + row],
        );
    };
    this.classes = layer(WIDTH, 4);
    this.questionTraits = layer(WIDTH, TRAITS);
    this.answerTraits = layer(WIDTH, TRAITS);
    this.hidden = layer(FIGURES + 3 * TRAITS, HIDDEN);
    this.relevance = layer(HIDDEN, 1);
  }

  /** The cosine tells the subject. The traits tell what it cannot: that "42" fits a sum, and that "Hello!" fits nothing. */
  onTopic(question: Vector, answer: Vector, figures: AnswerInput["figures"]): number {
    const cosine = dot(question, answer) / Math.sqrt(dot(question, question) * dot(answer, answer));
    const [asked, given] = [this.questionTraits(question), this.answerTraits(answer)];
    const features = [4 * cosine, ...figures, ...asked, ...given, ...asked.map((trait, index) => trait * given[index])];
    return this.relevance(this.hidden(features).map((value) => Math.max(0, value)))[0];
  }
}

function dot(first: Vector, second: Vector): number {
  let total = 0;
  for (let index = 0; index < first.length; index++) total += first[index] * second[index];
  return total;
}
