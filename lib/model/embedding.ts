// The encoder as a sentence embedder, which is what questions are learned on.
import { assetSize, readAsset } from "../base/assets.ts";
import { withoutStyles } from "../text/terminal.ts";
import { loadEncoder, loadTokenizer } from "./load.ts";
import { SEPARATOR } from "./tokenizer.ts";
import { bothEnds, marked, withoutFiller } from "./tokens.ts";

/** [CLS], with which the base model opens a sentence. */
const SENTENCE = 101;
/** What one pass of the encoder takes, besides the opening and the separator. */
export const PASS_TOKENS = 142;

const STAMP_SAMPLES = 8;
const STAMP_SAMPLE_BYTES = 256;

export function tokensOf(text: string): number[] {
  return loadTokenizer().encode(withoutFiller(withoutStyles(text)));
}

/** The tokens that the encoder spends on these. */
export function costOf(tokens: number[]): number {
  return Math.min(tokens.length, PASS_TOKENS) + 2;
}

/** Of length 1. More tokens than one pass takes lose their middle. */
export function embed(tokens: number[]): Float32Array {
  const mean = loadEncoder().mean(marked([SENTENCE, ...bothEnds(tokens, PASS_TOKENS), SEPARATOR], 0));
  const length = Math.hypot(...mean);
  return mean.map((value) => value / length);
}

/** Stretches from all through the weights: any training changes them, and they take no time to read. */
export function weightsStamp(): Uint8Array {
  const stamp = new Uint8Array(STAMP_SAMPLES * STAMP_SAMPLE_BYTES);
  const last = assetSize("encoder.bin") - STAMP_SAMPLE_BYTES;
  for (let sample = 0; sample < STAMP_SAMPLES; sample++) {
    const target = stamp.subarray(sample * STAMP_SAMPLE_BYTES, (sample + 1) * STAMP_SAMPLE_BYTES);
    readAsset("encoder.bin", target, Math.floor(last * (sample + 1) / STAMP_SAMPLES));
  }
  return stamp;
}
