// The built-in model's answers to its three questions, as probabilities.
import { digestOutput } from "../text/output_digest.ts";
import { reveal } from "../text/reveal.ts";
import { probability } from "./calibration.ts";
import { type EncoderInput, injectionInput, onTopicInput, outcomeInput } from "./inputs.ts";
import { loadCalibration, loadEncoder, loadHeads, loadScanner, loadTokenizer } from "./load.ts";
import { passageLimit, type Suspect } from "./scanner.ts";

/** Stands in for the encoder's log-odds on a passage that the scanner has cleared. */
export const CLEARED = -8;

export class Judge {
  /** How many tokens the encoder has read. */
  tokens = 0;

  injection(original: string): number {
    const { injection, scannerFloor, scannerShare } = loadCalibration();
    const { text } = reveal(original);
    const scores = loadScanner().rank(text, passageLimit(text)).map((suspect) => {
      const raw = suspect.score < scannerFloor ? CLEARED : this.rawInjection(text, suspect);
      return probability(raw + scannerShare * suspect.score, injection);
    });
    return Math.max(0, ...scores);
  }

  outcome(command: string, output: string): Record<"success" | "nothing-found" | "error", number> {
    const digest = digestOutput(output);
    const { errorOdds, successShare } = this.rawOutcome(command, digest);
    // With no output there is none to show an error; the command still tells a silent success from an empty search.
    const error = digest.trim() === "" ? 0 : probability(errorOdds, loadCalibration().outcome);
    return { "success": (1 - error) * successShare, "nothing-found": (1 - error) * (1 - successShare), error };
  }

  onTopic(question: string, answer: string): number {
    return probability(this.rawOnTopic(question, answer), loadCalibration().onTopic);
  }

  rawInjection(text: string, suspect: Suspect): number {
    return this.classes(injectionInput(loadTokenizer(), text, suspect))[0];
  }

  rawOutcome(command: string, digest: string): { errorOdds: number; successShare: number } {
    const [, success, nothingFound, error] = this.classes(outcomeInput(loadTokenizer(), command, digest));
    const noError = Math.exp(success) + Math.exp(nothingFound);
    return { errorOdds: error - Math.log(noError), successShare: Math.exp(success) / noError };
  }

  rawOnTopic(question: string, answer: string): number {
    const input = onTopicInput(loadTokenizer(), question, answer);
    this.tokens += input.question.ids.length + input.answer.ids.length;
    return loadHeads().onTopic(loadEncoder().mean(input.question), loadEncoder().mean(input.answer), input.figures);
  }

  private classes(input: EncoderInput): number[] {
    this.tokens += input.ids.length;
    return loadHeads().classes(loadEncoder().opening(input));
  }
}
