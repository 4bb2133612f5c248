// The only reader of the terminal. node:readline edits the line; this decides which keys reach it.
import { createInterface } from "node:readline";
import { PassThrough, Writable } from "node:stream";
import { stdinChunks, writeErr } from "../stdio.ts";
import { PASTE_MODE, Pastes } from "./pastes.ts";

const CTRL_C = "\x03";
/** Keys that come this soon after a question were typed before the user saw it. */
const TOO_SOON_MS = 200;

/** What came of a prompt other than a line: Ctrl-C on a line with text, Ctrl-C on an empty one, or Ctrl-D. */
export type Keypress = { key: "cleared" | "interrupt" | "end" };

class Keyboard {
  /** For Ctrl-C outside a prompt. In raw mode the terminal sends no signal for it. */
  onInterrupt: () => void = () => Deno.kill(Deno.pid, "SIGINT");
  readonly #pastes = new Pastes();
  #editor?: { keys(keys: string): void; close(): void };
  #typedAhead = "";
  #holders = 0;
  #listening = false;
  #ended = false;

  /** Keeps the terminal in raw mode for the length of `work`, so that keys typed meanwhile are not echoed. */
  async holding<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#holders++ === 0) setRaw(true);
    if (!this.#listening) this.#listen();
    try {
      return await work();
    } finally {
      if (--this.#holders === 0) setRaw(false);
    }
  }

  /** `history` is newest first. What was typed during the last turn comes first. */
  async prompt(label: string, history: string[], signal: AbortSignal): Promise<string | Keypress> {
    const reading = this.#readLine(label, history.map((entry) => this.#pastes.collapse(entry)), signal, 0);
    this.#route(this.#takeTypedAhead());
    const line = await reading;
    return typeof line === "string" ? this.#pastes.expand(line) : line;
  }

  /** A reply in lower case, or "" for none. Nothing that was typed ahead can answer. */
  async decide(question: string, signal: AbortSignal): Promise<string> {
    const reply = await this.holding(() => this.#readLine(question, [], signal, TOO_SOON_MS));
    if (typeof reply !== "string" && reply.key !== "end") this.onInterrupt();
    return typeof reply === "string" ? reply.trim().toLowerCase() : "";
  }

  #readLine(label: string, history: string[], signal: AbortSignal, deafMs: number): Promise<string | Keypress> {
    if (this.#ended || signal.aborted) return Promise.resolve({ key: "end" });
    const input = new PassThrough();
    const editor = createInterface({
      input,
      output: screen(),
      prompt: label,
      terminal: true,
      history,
      historySize: history.length + 1,
    });
    const opened = Date.now();
    return new Promise((resolve) => {
      let done = false;
      const finish = (result: string | Keypress): void => {
        if (done) return;
        done = true;
        this.#editor = undefined;
        signal.removeEventListener("abort", close);
        editor.close();
        if (typeof result !== "string") writeErr("\n");
        resolve(result);
      };
      const close = (): void => finish({ key: "end" });
      const keys = (keys: string): void => {
        if (Date.now() - opened < deafMs && keys !== CTRL_C) return void (this.#typedAhead += keys);
        // What follows a line's end belongs to the next prompt.
        const [, line, rest] = /^([^\r\n]*(?:\r\n?|\n)?)(.*)$/s.exec(keys)!;
        if (/[\r\n]$/.test(line)) this.#editor = undefined;
        this.#typedAhead += rest;
        input.write(line);
      };
      this.#editor = { keys, close };
      signal.addEventListener("abort", close);
      editor.on("line", finish).on("close", close);
      editor.on("SIGINT", () => finish({ key: editor.line ? "cleared" : "interrupt" }));
      editor.on("SIGTSTP", () => suspend(() => editor.prompt(true)));
      editor.prompt();
    });
  }

  async #listen(): Promise<void> {
    this.#listening = true;
    addEventListener("unload", () => this.#holders > 0 && setRaw(false));
    const decoder = new TextDecoder();
    try {
      for await (const bytes of stdinChunks()) {
        this.#route(this.#pastes.filter(decoder.decode(bytes, { stream: true })));
      }
    } catch {
      // The terminal has gone, which is an end of input like any other.
    }
    this.#ended = true;
    this.#editor?.close();
  }

  #route(keys: string): void {
    if (this.#editor) return this.#editor.keys(keys);
    this.#typedAhead += keys;
    if (!keys.includes(CTRL_C)) return;
    this.#takeTypedAhead();
    this.onInterrupt();
  }

  #takeTypedAhead(): string {
    const keys = this.#typedAhead;
    this.#typedAhead = "";
    return keys;
  }
}

export const keyboard: Keyboard = new Keyboard();

function setRaw(raw: boolean): void {
  try {
    Deno.stdin.setRaw(raw);
    writeErr(raw ? PASTE_MODE.on : PASTE_MODE.off);
  } catch {
    // The terminal has gone.
  }
}

function suspend(redraw: () => void): void {
  if (Deno.build.os === "windows") return;
  setRaw(false);
  Deno.kill(0, "SIGTSTP");
  setRaw(true);
  redraw();
}

/** Writes at once, so that the editor's output keeps its order with everything else on standard error. */
function screen(): Writable {
  const output = new Writable({
    write(bytes: Uint8Array, _encoding, done): void {
      writeErr(bytes);
      done();
    },
  });
  return Object.defineProperty(output, "columns", { get: () => Deno.consoleSize().columns || 80 });
}
