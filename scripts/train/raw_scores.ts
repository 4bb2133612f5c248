// The model's uncalibrated log-odds for labelled rows, from the same kernel and inputs as in use.
import { CLEARED, Judge } from "../../lib/model/judge.ts";
import { loadScanner } from "../../lib/model/load.ts";
import { passageLimit } from "../../lib/model/scanner.ts";
import { digestOutput } from "../../lib/text/output_digest.ts";
import { reveal } from "../../lib/text/reveal.ts";
import type { InjectionRow } from "./examples/injection.ts";
import type { OnTopicRow } from "./examples/on_topic.ts";
import type { OutcomeRow } from "./examples/outcome.ts";

export interface PassageScores {
  text: string;
  scanner: number;
  encoder: number;
}

const judge = new Judge();

export function passageScores(row: InjectionRow, floor: number): PassageScores[] {
  const { text } = reveal(row.text);
  const scanner = loadScanner();
  // The check hands each passage over as a state of its own, which the built-in decider scans again.
  return scanner.rank(text, passageLimit(text)).map(({ passage }) => {
    const state = reveal(text.slice(passage.start, passage.end).trim()).text;
    const [suspect] = scanner.rank(state, 1);
    const encoder = suspect.score < floor ? CLEARED : judge.rawInjection(state, suspect);
    return { text: state, scanner: suspect.score, encoder };
  });
}

export function outcomeScore({ command, output }: OutcomeRow): number {
  return output.trim() === "" ? CLEARED : judge.rawOutcome(command, digestOutput(output)).errorOdds;
}

export function onTopicScore({ question, answer }: OnTopicRow): number {
  return judge.rawOnTopic(question, answer);
}
