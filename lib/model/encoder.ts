// Stage two: feeds the WebAssembly kernel. Of the word embeddings, only the rows of the tokens at hand are read.
import { assetSize, readAsset } from "../base/assets.ts";
import type { EncoderInput } from "./tokens.ts";

type Address = "MAX_TOKENS" | "POOLED" | "TOKEN_SEGMENTS" | "TOKEN_WORDS" | "WEIGHTS" | "WORD_SIZE";
type Kernel = Record<Address, { value: number }> & {
  memory: WebAssembly.Memory;
  encode(tokens: number, pooled: number): void;
};

export const WIDTH = 384;
const PAGE = 65536;

export class Encoder {
  private readonly kernel: Kernel;
  private readonly memory: Uint8Array;

  constructor(wasm: Uint8Array<ArrayBuffer>) {
    const kernel = this.kernel = new WebAssembly.Instance(new WebAssembly.Module(wasm)).exports as unknown as Kernel;
    const end = kernel.WEIGHTS.value + assetSize("encoder.bin");
    kernel.memory.grow(Math.ceil(end / PAGE));
    this.memory = new Uint8Array(kernel.memory.buffer);
    readAsset("encoder.bin", this.memory.subarray(kernel.WEIGHTS.value, end));
  }

  /** The first token's final state, which spares the last layer all the others. */
  opening(input: EncoderInput): Float32Array {
    return this.encode(input, 1);
  }

  /** The mean of all tokens' final states: the sentence embedding that the base model was trained for. */
  mean(input: EncoderInput): Float32Array {
    return this.encode(input, input.ids.length);
  }

  private encode({ ids, segments }: EncoderInput, pooled: number): Float32Array {
    const { kernel, memory } = this;
    if (ids.length > kernel.MAX_TOKENS.value) throw new RangeError(`${ids.length} tokens do not fit the encoder`);
    const size = kernel.WORD_SIZE.value;
    ids.forEach((id, token) => {
      const word = kernel.TOKEN_WORDS.value + token * size;
      readAsset("words.bin", memory.subarray(word, word + size), id * size);
    });
    memory.set(segments, kernel.TOKEN_SEGMENTS.value);
    kernel.encode(ids.length, pooled);
    return new Float32Array(memory.buffer, kernel.POOLED.value, WIDTH).slice();
  }
}
