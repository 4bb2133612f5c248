// A command's output of any size, in bounded memory: its start and its end, and a file with the whole.
import { MAX_TOOL_FILE_BYTES } from "../base/limits.ts";
import { StreamDecoder } from "../text/decode.ts";
import { PAGE_LENGTH } from "./cap_output.ts";

// The end gets more, since that is where a command says how it went.
const HEAD_LENGTH = Math.floor(PAGE_LENGTH / 4);
const TAIL_LENGTH = PAGE_LENGTH - HEAD_LENGTH;

export class CommandOutput {
  readonly #decoder = new StreamDecoder();
  readonly #sessionEnd: AbortSignal;
  #head?: string;
  #tail = "";
  #length = 0;
  #file?: string;
  #savedWhole = true;

  /** The file is removed when `sessionEnd` fires. */
  constructor(sessionEnd: AbortSignal) {
    this.#sessionEnd = sessionEnd;
  }

  push(bytes: Uint8Array): void {
    this.#add(this.#decoder.push(bytes));
  }

  end(): string {
    this.#add(this.#decoder.end());
    if (this.#head === undefined) return this.#tail;
    const rest = this.#savedWhole
      ? `The whole output is in ${this.#file}; search it with grep.`
      : "It could not be saved whole; filter the command's output to see more.";
    return `${this.#head}\n[${this.#length - PAGE_LENGTH} characters are left out here. ${rest}]\n${this.#tail}`;
  }

  #add(text: string): void {
    this.#length += text.length;
    this.#tail += text;
    if (this.#length <= PAGE_LENGTH) return;
    this.#save(this.#head === undefined ? this.#tail : text);
    this.#head ??= this.#tail.slice(0, HEAD_LENGTH);
    this.#tail = this.#tail.slice(-TAIL_LENGTH);
  }

  #save(text: string): void {
    this.#savedWhole &&= this.#length <= MAX_TOOL_FILE_BYTES;
    if (!this.#savedWhole) return;
    try {
      if (!this.#file) {
        const file = this.#file = Deno.makeTempFileSync({ prefix: "mm-output-", suffix: ".txt" });
        this.#sessionEnd.addEventListener("abort", () => remove(file), { once: true });
      }
      Deno.writeTextFileSync(this.#file, text, { append: true });
    } catch {
      this.#savedWhole = false;
    }
  }
}

/** At once, since the program exits right after. */
function remove(file: string): void {
  try {
    Deno.removeSync(file);
  } catch { /* A command has removed it. */ }
}
