// The only reader of the terminal. It decides whether a key goes to the prompt that is being written or to a dialog.
import { matchesKey, StdinBuffer } from "@earendil-works/pi-tui";
import { stdinChunks, writeErr } from "../stdio.ts";
import { screen } from "./screen.ts";

export const CTRL_C = "\x03";
export const CTRL_D = "\x04";
const PASTE_MODE = { on: "\x1b[?2004h", off: "\x1b[?2004l" };
/** Keys that come this soon after a question were typed before the person saw it. */
const TOO_SOON_MS = 200;
/** A question waits for this long a pause, so that it never takes the rest of a sentence. */
const PAUSE_MS = 1000;

export interface Widget {
  press(key: string): void;
  paste(text: string): void;
  render(width: number): string[];
}

export interface Draft extends Widget {
  readonly isEmpty: boolean;
  /** The terminal has gone. */
  end(): void;
}

interface Dialog {
  widget: Widget;
  isQuestion: boolean;
  shownAt?: number;
  /** Ctrl-C at a question stops the work that asked it. At a list it only goes back. */
  interrupts?: boolean;
  cancel(): void;
}

class Keyboard {
  /** For Ctrl-C outside an idle prompt. In raw mode the terminal sends no signal for it. */
  onInterrupt: () => void = () => Deno.kill(Deno.pid, "SIGINT");
  #draft?: Draft;
  #dialog?: Dialog;
  /** What was typed before there was a draft. */
  readonly #early: ((draft: Draft) => void)[] = [];
  #typedAt = 0;
  #pause?: ReturnType<typeof setTimeout>;
  #holders = 0;
  #listening = false;
  #ended = false;

  /** For the length of `work`, `draft` gets the keys that no dialog takes. */
  async writing<Result>(draft: Draft, work: () => Promise<Result>): Promise<Result> {
    this.#draft = draft;
    this.#hold();
    for (const type of this.#early.splice(0)) type(draft);
    if (this.#ended) draft.end();
    try {
      return await work();
    } finally {
      this.#draft = undefined;
      this.#release();
    }
  }

  /** One at a time. Undefined after Ctrl-C, `signal` or the terminal's end. Nothing typed ahead reaches a question. */
  async dialog<Result>(
    open: (finish: (result?: Result) => void) => Widget,
    { isQuestion, signal }: { isQuestion: boolean; signal: AbortSignal },
  ): Promise<Result | undefined> {
    if (this.#ended || signal.aborted) return undefined;
    const { promise, resolve } = Promise.withResolvers<Result | undefined>();
    const finish = (result?: Result): void => {
      this.#dialog = undefined;
      resolve(result);
    };
    const cancel = (): void => finish();
    const dialog: Dialog = this.#dialog = { widget: open(finish), isQuestion, cancel };
    signal.addEventListener("abort", cancel);
    this.#hold();
    this.#showAfterPause(dialog);
    try {
      return await promise;
    } finally {
      signal.removeEventListener("abort", cancel);
      clearTimeout(this.#pause);
      this.#release();
      if (dialog.interrupts) this.onInterrupt();
    }
  }

  #showAfterPause(dialog: Dialog): void {
    const show = (): void => {
      dialog.shownAt = Date.now();
      screen.draw();
    };
    clearTimeout(this.#pause);
    if (!dialog.isQuestion || (this.#draft?.isEmpty ?? true)) return show();
    dialog.shownAt = undefined;
    this.#pause = setTimeout(show, Math.max(0, this.#typedAt + PAUSE_MS - Date.now()));
  }

  #hold(): void {
    if (this.#holders++ === 0) setRaw(true);
    if (!this.#listening) this.#listen();
    screen.input = (width) => (this.#dialog?.shownAt ? this.#dialog.widget : this.#draft)?.render(width) ?? [];
  }

  #release(): void {
    screen.draw();
    if (--this.#holders === 0) setRaw(false);
  }

  async #listen(): Promise<void> {
    this.#listening = true;
    addEventListener("unload", () => this.#holders > 0 && setRaw(false));
    const keys = new StdinBuffer();
    // Enter comes as a line feed when it was pressed before raw mode began.
    keys.on("data", (key) => this.#press(key === "\n" ? "\r" : key));
    keys.on("paste", (text) => this.#route((widget) => widget.paste(text)));
    const decoder = new TextDecoder();
    const chunks = stdinChunks();
    // A terminal that has gone is an end of input like any other.
    for (let next; (next = await chunks.next().catch(() => undefined))?.value;) {
      keys.process(decoder.decode(next!.value, { stream: true }));
    }
    this.#ended = true;
    this.#dialog?.cancel();
    this.#draft?.end();
  }

  #press(key: string): void {
    if (key === CTRL_C && this.#dialog) {
      this.#dialog.interrupts = this.#dialog.isQuestion;
      this.#dialog.cancel();
    } else if (matchesKey(key, "ctrl+z")) {
      suspend();
    } else if (matchesKey(key, "ctrl+l")) {
      screen.erase();
      writeErr("\x1b[H\x1b[2J\n");
      screen.draw();
    } else {
      this.#route((widget) => widget.press(key));
    }
  }

  #route(type: (widget: Widget) => void): void {
    const dialog = this.#dialog;
    screen.drawSoon();
    if (dialog?.shownAt && (!dialog.isQuestion || Date.now() - dialog.shownAt >= TOO_SOON_MS)) {
      return type(dialog.widget);
    }
    this.#typedAt = Date.now();
    if (this.#draft) type(this.#draft);
    else this.#early.push(type);
    if (this.#dialog) this.#showAfterPause(this.#dialog);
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

function suspend(): void {
  if (Deno.build.os === "windows") return;
  screen.erase();
  setRaw(false);
  Deno.kill(0, "SIGTSTP");
  setRaw(true);
  screen.draw();
}
