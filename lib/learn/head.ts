// What is learned for one question, and what it makes of a text that has been embedded.
import { Buffer } from "node:buffer";
import { dot, ramp, softmax } from "./algebra.ts";

/** A text as the signals see it. */
export interface Embedded {
  tokens: number[];
  vector: Float32Array;
}

/** An example. `label` is an index into the question's labels. */
export interface Sample extends Embedded {
  label: number;
}

/** Three ways to score a label, each with blind spots that the others cover. */
export interface Scorers {
  /** For each label, a plane in the space of embeddings. */
  meaning: { slopes: Float32Array; offset: number }[];
  words: {
    /** By token: its rarity, then pairs of a label and the token's weight for it. */
    weights: Record<number, number[]>;
    /** The rarity of a token that no example has. */
    unseen: number;
    offsets: number[];
  };
  /** For each label, the embeddings of its examples. */
  neighbours: Float32Array[][];
}

export interface Calibration {
  /** For each label, the log of its share of the examples. */
  priors: number[];
  /** One for each of a label's signals. */
  mix: number[];
  /** The likeness to the nearest example from which a text counts as familiar. */
  familiar: number;
}

export interface Head extends Scorers, Calibration {
  labels: string[];
  /** A text of more tokens than this is cut into parts, which grow until they have `shortestPart`. */
  wholeTokens: number;
  shortestPart: number;
}

export type Signals = [meaning: number, words: number, neighbour: number, prior: number];

/** At this share of `familiar`, nothing is left of an answer. */
const FOREIGN = 0.5;

/** For each label. */
export function signalsOf({ tokens, vector }: Embedded, scorers: Scorers, priors: number[]): Signals[] {
  const words = wordScores(tokens, scorers.words);
  return scorers.meaning.map(({ slopes, offset }, label) => [
    dot(slopes, vector) + offset,
    words[label],
    scorers.neighbours[label].reduce((nearest, other) => Math.max(nearest, dot(other, vector)), -1),
    priors[label],
  ]);
}

/** Needs no encoder. Each label scores by how near its examples' mean lies to the text, by rarity-weighted tokens. */
export function wordScores(tokens: number[], { weights, unseen, offsets }: Scorers["words"]): number[] {
  const products = offsets.map(() => 0);
  let squares = 0;
  for (const token of new Set(tokens)) {
    const entry = weights[token] ?? [unseen];
    squares += entry[0] ** 2;
    for (let at = 1; at < entry.length; at += 2) products[entry[at]] += entry[0] * entry[at + 1];
  }
  return products.map((product, label) => product / Math.sqrt(squares || 1) + offsets[label]);
}

export function likenessOf(signals: Signals[]): number {
  return Math.max(...signals.map(([, , neighbour]) => neighbour));
}

export function mixed(signals: Signals[], mix: number[]): number[] {
  return softmax(signals.map((label) => label.reduce((total, signal, at) => total + signal * mix[at], 0)));
}

/** The less a text is like any example, the nearer its probabilities are to all alike. */
export function probabilitiesFrom(signals: Signals[], { mix, familiar }: Calibration): number[] {
  const trust = ramp(likenessOf(signals), FOREIGN * familiar, familiar);
  return mixed(signals, mix).map((probability) => trust * probability + (1 - trust) / signals.length);
}

/** JSON, in which a vector is a scale and a byte for each number, so that a hook reads it quickly. */
export function packHead(head: Head): string {
  return JSON.stringify(head, (_, value) => {
    if (!(value instanceof Float32Array)) return value;
    const scale = Math.max(...value.map(Math.abs)) / 127 || 1;
    const bytes = Int8Array.from(value, (number) => Math.round(number / scale));
    return { scale, bytes: Buffer.from(bytes.buffer).toString("base64") };
  });
}

export function unpackHead(packed: string): Head {
  const head = JSON.parse(packed);
  for (const plane of head.meaning) plane.slopes = unpackVector(plane.slopes);
  return { ...head, neighbours: head.neighbours.map((vectors: PackedVector[]) => vectors.map(unpackVector)) };
}

interface PackedVector {
  scale: number;
  bytes: string;
}

function unpackVector({ scale, bytes }: PackedVector): Float32Array {
  const vector = new Float32Array(new Int8Array(Buffer.from(bytes, "base64")));
  for (let at = 0; at < vector.length; at++) vector[at] *= scale;
  return vector;
}
