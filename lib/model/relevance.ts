// The on-topic head. scripts/train/relevance.py is its twin.
import { type States, WIDTH } from "./encoder.ts";
import { dot, type Layer, layerReader } from "./heads.ts";
import { FIGURES } from "./overlap.ts";

const TRAITS = 12;
const MATCHES = 3;
const HIDDEN = 64;
const LEXICAL_HIDDEN = 32;
/** Brings cosines to the size of the other inputs. */
const STRETCH = 4;

const rectified = (values: number[]): number[] => values.map((value) => Math.max(0, value));
const centred = (figures: number[]): number[] => figures.map((figure) => figure - 0.5);

/** The log-odds of each against a fitting answer. */
export interface Faults {
  otherSubject: number;
  noAnswer: number;
}

/** The log-odds of a fitting answer, where non-answers are `shift` log-odds likelier than in training. */
export function fitOdds({ otherSubject, noAnswer }: Faults, shift: number): number {
  return -Math.log(Math.exp(otherSubject) + Math.exp(noAnswer + shift));
}

export class Relevance {
  private readonly lexicalHidden: Layer;
  private readonly lexicalOutput: Layer;
  private readonly questionTraits: Layer;
  private readonly answerTraits: Layer;
  private readonly importance: Layer;
  private readonly hidden: Layer;
  private readonly output: Layer;

  constructor(weights: Float32Array) {
    const layer = layerReader(weights);
    this.lexicalHidden = layer(FIGURES, LEXICAL_HIDDEN);
    this.lexicalOutput = layer(LEXICAL_HIDDEN, 1);
    this.questionTraits = layer(WIDTH, TRAITS);
    this.answerTraits = layer(WIDTH, TRAITS);
    this.importance = layer(WIDTH, MATCHES);
    this.hidden = layer(1 + 2 * MATCHES + FIGURES + 3 * TRAITS, HIDDEN);
    this.output = layer(HIDDEN, 2);
  }

  /** The log-odds of on-topic from the figures alone. */
  lexical(figures: number[]): number {
    return this.lexicalOutput(rectified(this.lexicalHidden(centred(figures))))[0];
  }

  /** The cosines tell the subject. The traits tell what they cannot: that "42" fits a sum, and "Hello!" fits nothing. */
  faults(question: States, answer: States, figures: number[]): Faults {
    const likeness = [dot(unit(question.mean), unit(answer.mean)), ...this.matches(question, answer)];
    const [asked, given] = [this.questionTraits(question.mean), this.answerTraits(answer.mean)];
    const [otherSubject, noAnswer] = this.output(rectified(this.hidden([
      ...likeness.map((cosine) => STRETCH * cosine),
      ...centred(figures),
      ...asked,
      ...given,
      ...asked.map((trait, index) => trait * given[index]),
    ])));
    return { otherSubject, noAnswer: noAnswer + STRETCH * given[0] };
  }

  /** How well each text's tokens are matched in the other. */
  private matches(question: States, answer: States): number[] {
    const given = directions(answer);
    const cosines = directions(question).map((token) => given.map((other) => dot(token, other)));
    const inAnswer = cosines.map((row) => Math.max(...row));
    const inQuestion = given.map((_, at) => Math.max(...cosines.map((row) => row[at])));
    return [...this.averages(question, inAnswer), ...this.averages(answer, inQuestion)];
  }

  /** Of a value for each token, by a few learned kinds of importance. */
  private averages({ tokens }: States, values: number[]): number[] {
    const importances = tokens.map(this.importance);
    return Array.from({ length: MATCHES }, (_, kind) => {
      const shares = importances.map((importance) => Math.exp(importance[kind]));
      return dot(shares, values) / shares.reduce((total, share) => total + share);
    });
  }
}

/** What sets each token apart from its text. */
function directions({ tokens, mean }: States): Float32Array[] {
  return tokens.map((token) => unit(token.map((value, at) => value - mean[at])));
}

function unit(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((value) => value / length);
}
