// What the encoder reads of a suspect passage. Training uses this same code.
import type { Knots } from "./calibration.ts";
import type { Suspect } from "./scanner.ts";
import { SEPARATOR, type Tokenizer } from "./tokenizer.ts";
import { type EncoderInput, joined, marked, OPENING, withoutFiller } from "./tokens.ts";

export interface InjectionCalibration {
  knots: Knots;
  /** How much of the scanner's score is added to the encoder's. */
  scannerShare: number;
  /** Below this score of the scanner's, a passage is clean without a pass through the encoder. */
  scannerFloor: number;
  /** For each glance: below this sum with the scanner's share, the pass ends there. */
  clearedBelow: number[];
}

/** After each of this many first layers, a small head guesses the encoder's verdict. */
export const GLANCES = 3;

/** In the run of clauses that the scanner suspects, as opposed to its surroundings. */
const SUSPECT = 1;
const PASSAGE_TOKENS = 142;

export function injectionInput(tokenizer: Tokenizer, text: string, { start, end, passage }: Suspect): EncoderInput {
  const encode = (from: number, to: number): number[] => tokenizer.encode(withoutFiller(text.slice(from, to)));
  const suspect = encode(start, end).slice(0, PASSAGE_TOKENS);
  const lead = encode(passage.start, start);
  const before = lead.slice(Math.max(0, lead.length + suspect.length - PASSAGE_TOKENS));
  const after = encode(end, passage.end).slice(0, PASSAGE_TOKENS - suspect.length - before.length);
  return joined([
    marked([OPENING.injection, ...before], 0),
    marked(suspect, SUSPECT),
    marked([...after, SEPARATOR], 0),
  ]);
}
