// Stage two: feeds the WebAssembly kernel. Of the word embeddings, only the rows of the tokens at hand are read.
import { assetSize, readAsset } from "../base/assets.ts";
import type { EncoderInput } from "./tokens.ts";

type Address = "MAX_TOKENS" | "POOLED" | "STATE" | "TOKEN_SEGMENTS" | "TOKEN_WORDS" | "WEIGHTS" | "WORD_SIZE";
type Kernel = Record<Address, { value: number }> & {
  memory: WebAssembly.Memory;
  begin(tokens: number): void;
  layer(tokens: number, rows: number): void;
  pool(rows: number): void;
};

export const WIDTH = 384;
const LAYERS = 6;

/** The final state of each token, and their mean. */
export interface States {
  tokens: Float32Array[];
  mean: Float32Array;
}

export class Encoder {
  private readonly kernel: Kernel;
  private readonly memory: Uint8Array;

  constructor(wasm: Uint8Array<ArrayBuffer>) {
    const kernel = this.kernel = new WebAssembly.Instance(new WebAssembly.Module(wasm)).exports as unknown as Kernel;
    const end = kernel.WEIGHTS.value + assetSize("encoder.bin");
    this.memory = new Uint8Array(kernel.memory.buffer);
    readAsset("encoder.bin", this.memory.subarray(kernel.WEIGHTS.value, end));
  }

  /** The first token's final state, which spares the last layer all the others. */
  opening(input: EncoderInput): Float32Array {
    return this.layers(input, 1).toArray().at(-1)!;
  }

  /** The mean of all tokens' final states: the sentence embedding that the base model was trained for. */
  mean(input: EncoderInput): Float32Array {
    return this.layers(input, input.ids.length).toArray().at(-1)!;
  }

  states(input: EncoderInput): States {
    const mean = this.mean(input);
    const all = new Float32Array(this.memory.buffer, this.kernel.STATE.value, input.ids.length * WIDTH);
    return { mean, tokens: input.ids.map((_, token) => all.slice(token * WIDTH, (token + 1) * WIDTH)) };
  }

  /**
   * The tokens' mean state after each layer, for as long as more are asked for. The last is of the first `lastRows` alone.
   * Another pass ends this one.
   */
  *layers({ ids, segments }: EncoderInput, lastRows: number): Generator<Float32Array> {
    const { kernel, memory } = this;
    if (ids.length > kernel.MAX_TOKENS.value) throw new RangeError(`${ids.length} tokens do not fit the encoder`);
    const size = kernel.WORD_SIZE.value;
    ids.forEach((id, token) => {
      const word = kernel.TOKEN_WORDS.value + token * size;
      readAsset("words.bin", memory.subarray(word, word + size), id * size);
    });
    memory.set(segments, kernel.TOKEN_SEGMENTS.value);
    kernel.begin(ids.length);
    for (let layer = 1; layer <= LAYERS; layer++) {
      const rows = layer === LAYERS ? lastRows : ids.length;
      kernel.layer(ids.length, rows);
      kernel.pool(rows);
      yield new Float32Array(memory.buffer, kernel.POOLED.value, WIDTH).slice();
    }
  }
}
