// How full the model's context is: the server's last count, plus an estimate for what has been added since.
import type { Message, Usage } from "./chat/chat.ts";
import { oncePerMessage } from "./chat/once_per_message.ts";

/** On the low side of what tokenizers give for prose, since code and logs are denser. */
export const CHARACTERS_PER_TOKEN = 3.5;
const NEARLY_FULL = 0.8;
/** Where the system text and tools alone fill the context, compacting at every step would gain nothing. */
const MESSAGES_BETWEEN_COMPACTIONS = 4;
/** Ollama's smallest context is twice this, and it cuts a conversation down to at least half of it. */
const SMALLEST_CUT = 1000;
/** About what providers charge for one, once they have scaled it down. */
const TOKENS_A_PICTURE = 1600;

const sizeOf = oncePerMessage((message) => {
  const pictures = message.role === "user" ? message.pictures?.length ?? 0 : 0;
  const calls = message.role === "assistant" ? JSON.stringify(message.calls).length : 0;
  return message.content.length + calls + pictures * TOKENS_A_PICTURE * CHARACTERS_PER_TOKEN;
});

export function charactersOf(messages: readonly Message[]): number {
  return messages.reduce((sum, message) => sum + sizeOf(message), 0);
}

export class ContextGauge {
  #counted?: { tokens: number; messages: number };
  #restUntil = 0;
  #dropReported = false;

  /** `window` is in tokens; `overhead` is the characters of the system text and the tools. */
  constructor(public window: number, private readonly overhead: number) {}

  isNearlyFull(messages: readonly Message[]): boolean {
    const added = charactersOf(messages.slice(this.#counted?.messages)) + (this.#counted ? 0 : this.overhead);
    const tokens = (this.#counted?.tokens ?? 0) + added / CHARACTERS_PER_TOKEN;
    return messages.length >= this.#restUntil && tokens > this.window * NEARLY_FULL;
  }

  /** `messages` ends with the reply that `usage` is for. */
  record({ inputTokens, outputTokens }: Usage, messages: readonly Message[]): void {
    if (inputTokens > 0) this.#counted = { tokens: inputTokens + outputTokens, messages: messages.length };
  }

  /** True, once, where the server read far less than was sent. Ollama drops old messages without a word. */
  noticesDropping({ inputTokens }: Usage, sent: readonly Message[]): boolean {
    if (this.#dropReported || inputTokens < SMALLEST_CUT) return false;
    return this.#dropReported = (charactersOf(sent) + this.overhead) / CHARACTERS_PER_TOKEN > inputTokens * 2.5;
  }

  compacted(messages: readonly Message[]): void {
    this.#counted = undefined;
    this.#restUntil = messages.length + MESSAGES_BETWEEN_COMPACTIONS;
  }
}
