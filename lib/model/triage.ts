// Stage one of the outcome check: linear models over hashed n-grams. One scores each line as the report of a failure.
// The others add what the command and the output's end say, and tell a success from a search that found nothing.
import type { CommandOutline } from "../text/command_outline.ts";
import { NO_TEST_RAN, SOME_PASSED } from "../text/error_lines.ts";
import type { OutputLine } from "../text/output_lines.ts";
import { isOneTestRun } from "./passed_tests.ts";

const BUCKET_BITS = 18;
export const TRIAGE_BUCKETS = 1 << BUCKET_BITS;
/** Weights are stored as whole multiples of this. */
export const TRIAGE_STEP = 1 / 16;

/** A few facts that count in full, and many n-grams that share one vote. Each is a bucket. */
export interface Features {
  facts: number[];
  ngrams: number[];
}

export interface TriageFeatures {
  lines: Features[];
  /** What is added to the worst line's score. */
  context: Features[];
  /** What tells nothing found from a success. */
  emptiness: Features[];
}

/** A command and its output, as the first stage sees them. */
export interface Triaged {
  command: CommandOutline;
  /** Each with the log-odds that it reports a failure of the command. */
  lines: (OutputLine & { score: number })[];
  errorOdds: number;
  /** The log-odds of nothing found against a success. */
  emptyOdds: number;
}

/** The worst line's score where there is no line. */
export const NO_LINE = -8;

/** In log-odds: however reassuring the rest is, a line that plainly reports a failure is left to the encoder. */
const MOST_EXCUSED = 3;
/** An output of no more lines than this is often a program's refusal to do what it was asked. */
const FEW_LINES = 3;

/** A word, a part of a camel-case name, a number or a sign. */
const TOKEN = /[A-Z]+(?![a-z])|[A-Z]?[a-z\u00c0-\u04ff]+|\d+|\S/g;
const FOLDERS = /(?<![\w.@/~-])[~.]{0,2}\/?(?:[\w.@-]{1,60}\/){2,}/g;
const SHELL = /^(?:(?:ba|z|da)?sh|\(eval\))$/;

export function triage(weights: Int8Array, command: CommandOutline, lines: OutputLine[]): Triaged {
  const features = triageFeatures(command, lines);
  const total = (all: Features[]): number => TRIAGE_STEP * all.reduce((sum, some) => sum + weigh(weights, some), 0);
  const scores = features.lines.map((line) => total([line]));
  return {
    command,
    lines: lines.map((line, index) => ({ ...line, score: scores[index] })),
    errorOdds: Math.max(NO_LINE, ...scores) + Math.max(-MOST_EXCUSED, total(features.context)),
    emptyOdds: total(features.emptiness),
  };
}

export function weigh(weights: ArrayLike<number>, { facts, ngrams }: Features): number {
  let [ofFacts, ofNgrams] = [0, 0];
  for (const bucket of facts) ofFacts += weights[bucket];
  for (const bucket of ngrams) ofNgrams += weights[bucket];
  return ofFacts + ofNgrams * ngramShare(ngrams.length);
}

export function ngramShare(count: number): number {
  return 2 / Math.sqrt(count + 8);
}

export function triageFeatures(command: CommandOutline, lines: OutputLine[]): TriageFeatures {
  const { kind, pipelines } = command;
  const shapes = lines.map(({ words }) => ngramsOf(words));
  const ofCommand = ngramsOf(pipelines.map(({ words }) => words.join(" ")).join(" ; "));
  const size = `${kind} ${Math.min(lines.length, 4)}`;
  const ending = shapes.slice(-2).flat();
  const tallies = shapes.filter((_, index) => lines[index].isTally).slice(-2).flat();
  const lastProgram = pipelines.at(-1)?.words[0];
  const somePassed = lines.some(({ words }) => SOME_PASSED.test(words));
  const run = { somePassed, isOneTestRun: isOneTestRun(command) };
  return {
    lines: lines.map((line, index) => {
      const place = lines.length <= FEW_LINES ? "few" : index === 0 ? "first" : "later";
      return lineFeatures(line, shapes[index], command, place, run);
    }),
    context: [
      features("command", [size], ofCommand),
      features("end", [], ending),
      features("tally", [`${somePassed} ${kind}`], tallies),
    ],
    emptiness: [
      features("empty command", [size, `${lastProgram} ${Math.min(lines.length, 2)}`], lines.length ? [] : ofCommand),
      features("empty search", [], ofCommand),
      features("empty start", [], shapes[0] ?? []),
      features("empty end", [], ending),
    ],
  };
}

/** Whether a line opens with the name of the shell or of a program in the command, as in `cat: x: No such file`. */
export function isOwnComplaint({ words }: OutputLine, { programs }: CommandOutline): boolean {
  const speaker = /^(?:\/[\w/]*bin\/)?([\w().-]+): ?\S/.exec(words)?.[1];
  return speaker !== undefined && (programs.has(speaker.toLowerCase()) || SHELL.test(speaker));
}

/** Whether the command itself spells the line out, as a heading or a fallback. */
export function isEchoed({ words }: OutputLine, { echoed }: CommandOutline): boolean {
  return words.length > 3 && echoed.includes(words);
}

function lineFeatures(
  line: OutputLine,
  ngrams: number[],
  command: CommandOutline,
  place: string,
  { somePassed, isOneTestRun }: { somePassed: boolean; isOneTestRun: boolean },
): Features {
  const { likeness, isInside } = line;
  const facts = [`${likeness}`, `${likeness} ${command.kind}`, `${likeness} ${command.kind} ${place}`];
  if (place !== "later" && likeness > 0) facts.push(`from ${command.pipelines[0]?.words[0]}`);
  if (isInside) facts.push("inside");
  if (isOwnComplaint(line, command)) facts.push("own");
  if (isEchoed(line, command)) facts.push("echoed");
  if (NO_TEST_RAN.test(line.words)) facts.push(`no test ${somePassed}`);
  // These take the blame for what passing tests log, so that the same words still mean failure elsewhere.
  if (somePassed) facts.push(`${likeness} passed`, `${likeness} passed ${isOneTestRun}`);
  // Under a command that shows text, most of the words that mean failure elsewhere mean nothing.
  return features(command.kind === "shows" ? "shown line" : "line", facts, ngrams);
}

function features(group: string, facts: string[], ngrams: number[]): Features {
  const seed = hash(group);
  const bucket = (value: number): number => Math.imul(value ^ (value >>> 15) ^ seed, 0x2c1b3c6d) >>> (32 - BUCKET_BITS);
  return { facts: facts.map((fact) => bucket(hash(`=${fact}`))), ngrams: [...new Set(ngrams)].map(bucket) };
}

/** Hashes of each token in lower case, and of each pair of tokens as written. */
function ngramsOf(text: string): number[] {
  const ngrams: number[] = [];
  let previous = 0;
  for (const written of text.replace(FOLDERS, "/").match(TOKEN) ?? []) {
    const token = written[0] >= "0" && written[0] <= "9" ? numberKind(written) : written;
    const current = hash(token);
    ngrams.push(hash(token.toLowerCase()), Math.imul(previous, 31) + current + 1);
    previous = current;
  }
  if (ngrams.length > 0) ngrams.push(Math.imul(previous, 31));
  return ngrams;
}

/** Zero, an HTTP error's status, or any other number. */
function numberKind(digits: string): string {
  if (digits === "0") return digits;
  return /^(?:40[0-9]|42[29]|50[0-4])$/.test(digits) ? "400" : "1";
}

/** FNV-1a. */
function hash(text: string): number {
  let value = 0x811c9dc5 | 0;
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), 0x01000193);
  return value;
}
