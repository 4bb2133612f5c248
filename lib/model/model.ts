// The built-in model's answers to its three questions, as probabilities.
import { outlineCommand } from "../text/command_outline.ts";
import type { OutputLine } from "../text/output_lines.ts";
import { probability } from "./calibration.ts";
import type { States } from "./encoder.ts";
import { GLANCES, injectionInput } from "./injection.ts";
import {
  loadCalibration,
  loadClasses,
  loadEncoder,
  loadGlances,
  loadRarity,
  loadRelevance,
  loadScanner,
  loadTokenizer,
  loadTriage,
} from "./load.ts";
import { Reader } from "./on_topic.ts";
import { type OutcomeCalibration, outcomeInput, settledOdds } from "./outcome.ts";
import { overlap } from "./overlap.ts";
import { type Faults, fitOdds } from "./relevance.ts";
import { allTestsPassed } from "./passed_tests.ts";
import { Remembered } from "./remembered.ts";
import type { Suspect } from "./scanner.ts";
import type { EncoderInput } from "./tokens.ts";
import { triage, type Triaged } from "./triage.ts";

export const MODEL_NAME = "mm-builtin-2";

/** Stands in for the encoder's log-odds on a passage that the scanner has cleared. */
export const CLEARED = -8;

/** Passing tests around it can make the encoder too sure that a plain report of failure means nothing. */
const LOWEST_ERROR_ODDS = -1.5;

const passages = new Remembered<number>();
const outputs = new Remembered<number[]>();

/** It computes on the calling thread. Its weights are read on first use, and shared by all instances. */
export class Model {
  /** How many tokens the encoder has read. */
  tokens = 0;

  /** The places of a revealed text, most suspect first. */
  suspects(text: string): Generator<Suspect> {
    return loadScanner().rank(text);
  }

  injection(text: string, suspect: Suspect): number {
    const { knots, scannerFloor, scannerShare, clearedBelow } = loadCalibration().injection;
    const ofScanner = scannerShare * suspect.score;
    if (suspect.score < scannerFloor) return probability(CLEARED + ofScanner, knots);
    const input = injectionInput(loadTokenizer(), text, suspect);
    const isLast = (odds: number, depth: number): boolean => odds + ofScanner < (clearedBelow[depth] ?? Infinity);
    this.tokens += input.ids.length;
    return probability(passages.of(input, () => injectionOdds(input).find(isLast)!, ofScanner) + ofScanner, knots);
  }

  /** The outcome check's first stage. */
  triage(command: string, lines: OutputLine[]): Triaged {
    return triage(loadTriage(), outlineCommand(command), lines);
  }

  outcome(triaged: Triaged): Record<"success" | "nothing-found" | "error", number> {
    const calibration = loadCalibration().outcome;
    const { errorOdds, emptyOdds } = this.rawOutcome(triaged, calibration);
    // With no output there is none to show an error; the command still tells a silent success from an empty search.
    const error = triaged.lines.length === 0 ? 0 : probability(errorOdds, calibration.knots);
    const nothingFound = (1 - error) / (1 + Math.exp(-emptyOdds));
    return { "success": 1 - error - nothingFound, "nothing-found": nothingFound, error };
  }

  onTopic(question: string, answer: string): number {
    const { knots, noAnswerShift, plainFrom } = loadCalibration().onTopic;
    const { lexical, faults } = this.rawOnTopic(question, answer);
    const odds = lexical >= plainFrom ? lexical : fitOdds(faults(), noAnswerShift);
    return probability(odds, knots);
  }

  rawOutcome(
    triaged: Triaged,
    { triageFloor, triageShare }: Omit<OutcomeCalibration, "knots">,
  ): { errorOdds: number; emptyOdds: number } {
    const { errorOdds, emptyOdds, lines } = triaged;
    if (allTestsPassed(triaged.command, lines)) {
      return { errorOdds: settledOdds(Math.min(errorOdds, triageFloor), triageShare), emptyOdds };
    }
    if (lines.length === 0 || errorOdds < triageFloor) {
      return { errorOdds: settledOdds(errorOdds, triageShare), emptyOdds };
    }
    const input = outcomeInput(loadTokenizer(), triaged);
    this.tokens += input.ids.length;
    const [, success, nothingFound, error] = outputs.of(input, () => loadClasses()(loadEncoder().opening(input)));
    const encoderOdds = error - Math.log(Math.exp(success) + Math.exp(nothingFound));
    return {
      errorOdds: Math.max(LOWEST_ERROR_ODDS, encoderOdds) + triageShare * errorOdds,
      emptyOdds: (nothingFound - success + emptyOdds) / 2,
    };
  }

  /** The log-odds from the words that the two share, and a way to those that the encoder's reading gives. */
  rawOnTopic(question: string, answer: string): { lexical: number; faults(): Faults } {
    const reader = new Reader(loadTokenizer, loadRarity());
    const [asked, given] = [reader.question(question), reader.answer(answer, question)];
    const figures = overlap(asked.profile, given.profile);
    return {
      lexical: loadRelevance().lexical(figures),
      faults: () => loadRelevance().faults(this.states(asked.input()), this.states(given.input()), figures),
    };
  }

  private states(input: EncoderInput): States {
    this.tokens += input.ids.length;
    return loadEncoder().states(input);
  }
}

/** The encoder's log-odds of an attack: a glance after each of its first layers, and then its verdict. */
export function* injectionOdds(input: EncoderInput): Generator<number> {
  const states = loadEncoder().layers(input, 1);
  for (let depth = 0; depth < GLANCES; depth++) yield loadGlances()(states.next().value)[depth];
  yield loadClasses()(states.toArray().at(-1)!)[0];
}
