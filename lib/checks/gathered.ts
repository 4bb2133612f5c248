// Gathers a text that arrives in pieces, and keeps no more of it than the checks need.
import type { Check, Step } from "../../hooks/check.ts";
import { UserError } from "../base/errors.ts";
import { MAX_TEXT_BYTES, sizeText } from "../base/limits.ts";
import { OutputDigest } from "../text/output_digest.ts";

/** Up to here a check that streams gets the text itself, as it does from a row or a hook. */
const KEPT_OF_A_STREAM = 1024 * 1024;

export class Gathered {
  readonly #limit: number;
  readonly #digest?: OutputDigest;
  #pieces?: string[] = [];
  #size = 0;
  #blank = true;

  constructor(checks: Check[]) {
    this.#limit = checks.every(({ streams }) => streams) ? KEPT_OF_A_STREAM : MAX_TEXT_BYTES;
    if (checks.some(({ streams }) => streams)) this.#digest = new OutputDigest();
  }

  /** `size` is the number of bytes that `text` was decoded from. */
  push(text: string, size: number): void {
    this.#size += size;
    this.#blank &&= !/\S/.test(text);
    if (!this.#pieces) return this.#digest?.push(text);
    this.#pieces.push(text);
    if (this.#size <= this.#limit) return;
    for (const piece of this.#pieces) this.#digest?.push(piece);
    this.#pieces = undefined;
  }

  get isBlank(): boolean {
    return this.#blank;
  }

  /** True once no check can use more input. */
  get isRefused(): boolean {
    return !this.#pieces && !this.#digest;
  }

  /** The whole text, if it was kept. */
  get whole(): string | undefined {
    if (this.#pieces) this.#pieces = [this.#pieces.join("")];
    return this.#pieces?.[0];
  }

  textFor({ streams }: Check): Pick<Step, "text" | "digest"> {
    if (this.whole !== undefined) return { text: this.whole };
    if (streams) return { text: "", digest: this.#digest!.end() };
    throw new UserError(`the text is larger than the limit of ${sizeText(MAX_TEXT_BYTES)}; split it up`);
  }
}
