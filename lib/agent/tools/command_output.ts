// A command's output of any size, in bounded memory: its start, its end, error lines between them, and a file with the whole.
import { MAX_TOOL_FILE_BYTES } from "../../base/limits.ts";
import { StreamDecoder } from "../../text/decode.ts";
import { aroundErrorWord, errorLikeness } from "../../text/error_lines.ts";
import { OutputDigest } from "../../text/output_digest.ts";
import { PAGE_LENGTH } from "./cap_output.ts";

// The end gets more, since that is where a command says how it went.
const HEAD_LENGTH = Math.floor(PAGE_LENGTH / 4);
const TAIL_LENGTH = PAGE_LENGTH - HEAD_LENGTH;
// These fit in the room that a page leaves for notes.
const ERROR_LINES = 3;
const ERROR_LINE_LENGTH = 180;

export class CommandOutput {
  readonly #decoder = new StreamDecoder();
  readonly #sessionEnd: AbortSignal;
  readonly #leftOut = new OutputDigest();
  #head?: string;
  #tail = "";
  #length = 0;
  #file?: string;
  #savedWhole = true;

  /** The file is removed when `sessionEnd` fires. */
  constructor(sessionEnd: AbortSignal, private readonly onText?: (text: string) => void) {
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
    const errorLines = this.#leftOut.end().text.split("\n").filter((line) => errorLikeness(line) === 2);
    const errors = errorLines.slice(0, ERROR_LINES).map((line) => aroundErrorWord(line, ERROR_LINE_LENGTH));
    const note = `[${this.#length - PAGE_LENGTH} characters are left out here. ${rest}]`;
    const among = errors.length > 0 ? ["[Among them:]", ...errors, "[…]"] : [];
    return [this.#head, note, ...among, this.#tail].join("\n");
  }

  #add(text: string): void {
    if (text) this.onText?.(text);
    this.#length += text.length;
    this.#tail += text;
    if (this.#length <= PAGE_LENGTH) return;
    this.#save(this.#head === undefined ? this.#tail : text);
    this.#leftOut.push(this.#tail.slice(this.#head === undefined ? HEAD_LENGTH : 0, -TAIL_LENGTH));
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
