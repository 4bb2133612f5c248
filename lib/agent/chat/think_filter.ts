import type { Delta } from "./chat.ts";

const OPEN = "<think>";
const CLOSE = "</think>";

/** Tells a leading `<think>` block from the answer in streamed content, wherever the chunks split its tags. */
export class ThinkFilter {
  #state: "start" | "thinking" | "gap" | "answer" = "start";
  #held = "";

  constructor(private readonly emit: (delta: Delta) => void) {}

  push(text: string): void {
    this.#held += text;
    if (this.#state === "start") {
      const start = this.#held.trimStart();
      if (start.startsWith(OPEN)) [this.#state, this.#held] = ["thinking", start.slice(OPEN.length)];
      else if (!OPEN.startsWith(start)) this.#state = "answer";
    }
    if (this.#state === "thinking") {
      const end = this.#held.indexOf(CLOSE);
      this.#release("reasoning", end >= 0 ? end : this.#held.length - (CLOSE.length - 1));
      if (end >= 0) [this.#state, this.#held] = ["gap", this.#held.slice(CLOSE.length)];
    }
    if (this.#state === "gap" && (this.#held = this.#held.trimStart())) this.#state = "answer";
    if (this.#state === "answer") this.#release("text", this.#held.length);
  }

  finish(): void {
    this.#release(this.#state === "thinking" ? "reasoning" : "text", this.#held.length);
  }

  #release(type: Delta["type"], count: number): void {
    if (count <= 0) return;
    this.emit({ type, text: this.#held.slice(0, count) });
    this.#held = this.#held.slice(count);
  }
}
