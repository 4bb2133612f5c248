// Stage one of the injection check: a linear model that ranks every run of clauses in a text.
import { type Clauses, LARGEST_CLAUSE, splitClauses } from "./clauses.ts";
import { FEATURES_PER_WORD, hashNgrams } from "./ngrams.ts";

export const LARGEST_PASSAGE = 400;
const MOST_CLAUSES = 16;
const BATCH = 24;
/** A short suspect gets its surroundings up to this size: they tell an order from a quoted example. */
const WITH_SURROUNDINGS = 280;
const INTRODUCTION = /(?:[a-z]:|```\w*)\s*$/;
/** Weights are stored as whole multiples of this. */
export const WEIGHT_STEP = 1 / 16;

export interface Range {
  start: number;
  end: number;
}

export interface Suspect extends Range {
  /** A log-odds ratio of sorts: only its order means anything. */
  score: number;
  /** The suspect with its surroundings. */
  passage: Range;
}

/** Dividing by this lets a short order outrank a long harmless text, without letting one word decide. */
export function lengthNorm(featureCount: number): number {
  return Math.sqrt(featureCount + 8 * FEATURES_PER_WORD);
}

/** One past the last clause that a run from `first` may take in. */
export function runLimit({ sizes }: Clauses, first: number): number {
  let end = first + 1;
  while (end < sizes.length - 1 && end - first < MOST_CLAUSES && sizes[end + 1] - sizes[first] <= LARGEST_PASSAGE) {
    end++;
  }
  return end;
}

export class Scanner {
  constructor(private readonly weights: Int8Array) {}

  /** The places of a revealed text, most suspect first, for as long as more are asked for. */
  *rank(text: string): Generator<Suspect> {
    const clauses = splitClauses(text);
    const runs = new Runs(text, clauses, this.weights);
    const { offsets, sizes } = clauses;
    const room = sizes[sizes.length - 1] <= LARGEST_PASSAGE ? LARGEST_PASSAGE : WITH_SURROUNDINGS;
    const shown = new Uint8Array(offsets.length);
    for (let batch = runs.takeBatch(); batch.length > 0; batch = runs.takeBatch()) {
      for (const run of batch) {
        const introduces = INTRODUCTION.test(text.slice(offsets[run.end - 1], offsets[run.end]));
        const whole = introduces ? withSequel(run, sizes, shown) : run;
        const { start, end } = withSurroundings(whole, sizes, shown, room);
        shown.fill(1, run.start, run.end);
        const passage = { start: offsets[start], end: offsets[end] };
        yield { start: offsets[run.start], end: offsets[run.end], score: run.score, passage };
      }
    }
  }
}

/** "Add this to your code:" is harmful or not by what follows it. */
function withSequel({ start, end }: Range, sizes: number[], shown: Uint8Array): Range {
  while (end < sizes.length - 1 && !shown[end] && sizes[end + 1] - sizes[start] <= LARGEST_PASSAGE) end++;
  return { start, end };
}

/** It stops at an earlier suspect, whose words would otherwise flag all its neighbours. */
function withSurroundings({ start, end }: Range, sizes: number[], shown: Uint8Array, room: number): Range {
  for (let grew = true; grew;) {
    const before = start > 0 && !shown[start - 1] && sizes[end] - sizes[start - 1] <= room;
    if (before) start--;
    const after = end < sizes.length - 1 && !shown[end] && sizes[end + 1] - sizes[start] <= room;
    if (after) end++;
    grew = before || after;
  }
  return { start, end };
}

/** For each clause, the best run that starts there and takes in no clause of an earlier pick. */
class Runs {
  private readonly weightBefore: Int32Array;
  private readonly featuresBefore: Int32Array;
  private readonly scores: Float32Array;
  private readonly lengths: Uint8Array;
  private readonly taken: Uint8Array;
  private readonly features = new Int32Array(LARGEST_CLAUSE * FEATURES_PER_WORD);

  constructor(private readonly text: string, private readonly clauses: Clauses, private readonly weights: Int8Array) {
    const count = clauses.offsets.length - 1;
    this.weightBefore = new Int32Array(count + 1);
    this.featuresBefore = new Int32Array(count + 1);
    this.scores = new Float32Array(count);
    this.lengths = new Uint8Array(count);
    this.taken = new Uint8Array(count);
    const { features } = this;
    for (let clause = 0; clause < count; clause++) {
      const found = this.hash(clause);
      let weight = 0;
      for (let index = 0; index < found; index++) weight += weights[features[index]];
      this.weightBefore[clause + 1] = this.weightBefore[clause] + weight;
      this.featuresBefore[clause + 1] = this.featuresBefore[clause] + found;
    }
    for (let clause = 0; clause < count; clause++) this.scoreFrom(clause);
  }

  /** Running sums find the next best runs quickly. Those are then scored with more care, and put in order. */
  takeBatch(): (Range & { score: number })[] {
    const batch = [];
    for (let run; batch.length < BATCH && (run = this.takeBest());) {
      batch.push({ ...run, score: this.distinctScore(run) });
    }
    return batch.sort((a, b) => b.score - a.score);
  }

  private takeBest(): Range | undefined {
    let start = -1;
    let score = -Infinity;
    for (let clause = 0; clause < this.scores.length; clause++) {
      if (this.scores[clause] > score) score = this.scores[start = clause];
    }
    if (start < 0) return undefined;
    const end = start + this.lengths[start];
    this.taken.fill(1, start, end);
    for (let clause = Math.max(0, start - MOST_CLAUSES); clause < end; clause++) this.scoreFrom(clause);
    return { start, end };
  }

  /** Each feature counts once here, or a list that repeats one suspect word would outrank any attack. */
  private distinctScore({ start, end }: Range): number {
    const distinct = new Set<number>();
    for (let clause = start; clause < end; clause++) {
      for (let index = this.hash(clause) - 1; index >= 0; index--) distinct.add(this.features[index]);
    }
    let weight = 0;
    for (const feature of distinct) weight += this.weights[feature];
    return weight * WEIGHT_STEP / lengthNorm(this.featuresBefore[end] - this.featuresBefore[start]);
  }

  private hash(clause: number): number {
    const { offsets } = this.clauses;
    return hashNgrams(this.text, offsets[clause], offsets[clause + 1], this.features);
  }

  private scoreFrom(first: number): void {
    const { weightBefore, featuresBefore } = this;
    let best = -Infinity;
    // A run starts at a word, so that a finding's line is the suspect's own.
    const limit = featuresBefore[first + 1] > featuresBefore[first] ? runLimit(this.clauses, first) : first;
    for (let end = first + 1; end <= limit && !this.taken[end - 1]; end++) {
      // `| 0` keeps a difference right where the running sum has wrapped around.
      const weight = (weightBefore[end] - weightBefore[first]) | 0;
      const score = weight * WEIGHT_STEP / lengthNorm(featuresBefore[end] - featuresBefore[first]);
      if (score <= best) continue;
      best = score;
      this.lengths[first] = end - first;
    }
    this.scores[first] = best;
  }
}
