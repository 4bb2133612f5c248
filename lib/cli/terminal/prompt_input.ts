// The prompt at the foot of a conversation. It takes keys at all times, also during a turn.
import { type AutocompleteProvider, matchesKey } from "@earendil-works/pi-tui";
import { plainLine } from "../../text/plain.ts";
import { painter } from "../stdio.ts";
import type { History } from "./history.ts";
import { CTRL_C, CTRL_D, type Draft, keyboard } from "./keyboard.ts";
import { type Entry, LineEditor } from "./line_editor.ts";
import { screen } from "./screen.ts";

const paint = painter("stderr");
const LEAVE: Entry = { text: "/exit", line: "/exit" };
const MOST_RECALLED_LINES = 10;

export class PromptInput implements Draft {
  /** Offered each entry that comes during a turn. One that it does not take waits for the turn's end. */
  interject?: (entry: Entry) => boolean;
  readonly #editor = new LineEditor(paint("bold", "> "), (entry) => this.#enter(entry));
  readonly #waiting: Entry[] = [];
  #reader?: (entry: Entry) => void;
  #warned = false;
  /** The place in the history, what that put in the editor, and what stood there before. */
  #recalled?: { index: number; line: string; draft: string };

  constructor(private readonly history: History, completion: AutocompleteProvider) {
    this.#editor.setAutocompleteProvider(completion);
  }

  get isEmpty(): boolean {
    return this.#editor.getText() === "";
  }

  /** Ctrl-D, Ctrl-C twice and `signal` all give `/exit`. */
  next(signal: AbortSignal): Promise<Entry> {
    if (signal.aborted) return Promise.resolve(LEAVE);
    if (this.#waiting.length > 0) return Promise.resolve(this.#waiting.shift()!);
    return new Promise((resolve) => {
      this.#reader = resolve;
      signal.addEventListener("abort", () => resolve(LEAVE), { once: true });
    });
  }

  /** Has entries that a turn did not read taken up next. */
  retry(entries: Entry[]): void {
    this.#waiting.unshift(...entries);
  }

  /** After a turn that went wrong, nothing that waited for it is sent unseen: it goes back into the editor. */
  giveBack(entries: Entry[]): void {
    const lines = [...entries, ...this.#waiting.splice(0)].filter((entry) => entry !== LEAVE).map(({ line }) => line);
    if (lines.length > 0) this.#editor.setText([...lines, this.#editor.getText()].join("\n").trim());
    screen.drawSoon();
  }

  press(key: string): void {
    const warned = this.#warned;
    this.#warned = false;
    if (key === CTRL_C) return this.#interrupt(warned);
    if (key === CTRL_D && this.isEmpty) return this.end();
    const step = this.#historyStep(key);
    if (step) this.#recall(step);
    else this.#editor.press(key);
  }

  paste(text: string): void {
    this.#editor.paste(text);
  }

  end(): void {
    this.#deliver(LEAVE);
  }

  render(width: number): string[] {
    const waiting = this.#waiting.map(({ line }) => paint("dim", `after this turn: ${plainLine(line, width)}`));
    return [...waiting, "", ...this.#editor.render(width)];
  }

  #interrupt(warned: boolean): void {
    if (!this.#reader) return keyboard.onInterrupt();
    if (!this.isEmpty) return this.#editor.setText("");
    if (warned) return this.end();
    this.#warned = true;
    screen.print(paint("dim", "Ctrl-C again leaves."));
  }

  #enter(entry: Entry): void {
    this.#recalled = undefined;
    if (entry.text === "") return;
    this.history.add(entry.text);
    if (this.#waiting.length > 0 || !this.interject?.(entry)) this.#deliver(entry);
  }

  #deliver(entry: Entry): void {
    const reader = this.#reader;
    this.#reader = undefined;
    if (reader) reader(entry);
    else this.#waiting.push(entry);
  }

  /** In a text of several lines that is being edited, the arrows move between them. */
  #historyStep(key: string): number {
    const editor = this.#editor;
    if (editor.isShowingAutocomplete()) return 0;
    const isUntouched = this.#recalled?.line === editor.getText();
    const { line } = editor.getCursor();
    if (matchesKey(key, "ctrl+p") || (matchesKey(key, "up") && (isUntouched || line === 0))) return 1;
    const isLast = line === editor.getLines().length - 1;
    return matchesKey(key, "ctrl+n") || (matchesKey(key, "down") && (isUntouched || isLast)) ? -1 : 0;
  }

  #recall(step: number): void {
    const { index: from = -1, draft = this.#editor.getText() } = this.#recalled ?? {};
    const index = from + step;
    if (index < -1 || index >= this.history.prompts.length) return;
    const line = index < 0 ? draft : this.#editable(this.history.prompts[index]);
    this.#editor.setText(line);
    this.#recalled = index < 0 ? undefined : { index, line, draft };
  }

  #editable(prompt: string): string {
    const { pasted } = this.#editor;
    const lines = prompt.split("\n");
    const isPlain = lines.length <= MOST_RECALLED_LINES && !lines.some((line) => /\p{Cc}/u.test(line));
    return isPlain ? lines.map((line) => pasted.collapse(line)).join("\n") : pasted.collapse(prompt);
  }
}
