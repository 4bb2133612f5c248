// The messages of one conversation, kept in a shape that every server accepts.
import type { Message, ToolCall, ToolMessage } from "./chat/chat.ts";
import { splitAtContext } from "./hook_context.ts";

/** Of the entries as they are saved. */
export const FORMAT_VERSION = 1;

/** A change to a conversation. Replaying all of them rebuilds it. */
export type Entry = { type: "message"; message: Message } | { type: "compacted"; messages: Message[] };

const INTERRUPTED = "Error: this call was interrupted. It may have run in part or in full.";

export class Conversation {
  /** The id of the conversation that this run copied it from. */
  copiedFrom?: string;
  #messages: Message[] = [];
  #unanswered: ToolCall[] = [];

  constructor(
    readonly id: string = crypto.randomUUID(),
    history: Iterable<Entry> = [],
    private readonly save?: (entry: Entry) => void,
  ) {
    for (const entry of history) this.#apply(entry);
  }

  get messages(): readonly Message[] {
    return this.#messages;
  }

  /** The calls that have no result yet. */
  get unanswered(): ToolCall[] {
    return [...this.#unanswered];
  }

  add(message: Message): void {
    this.#record({ type: "message", message });
  }

  replace(messages: Message[]): void {
    this.#record({ type: "compacted", messages });
  }

  /** Takes back a prompt that nothing has followed. One that a model refused would have it refuse all that come after. */
  withdrawPrompt(): void {
    const last = this.#messages.at(-1);
    if (last?.role !== "user") return;
    // What the hooks said, as at the session's start, still holds.
    const [, content] = splitAtContext(last.content);
    this.replace([...this.#messages.slice(0, -1), ...content ? [{ role: "user", content } as const] : []]);
  }

  #record(entry: Entry): void {
    this.#apply(entry);
    this.save?.(entry);
  }

  #apply(entry: Entry): void {
    if (entry.type === "message") return this.#append(entry.message);
    this.#messages = [];
    this.#unanswered = [];
    entry.messages.forEach((message) => this.#append(message));
  }

  /** Servers refuse a call without a result and a result without a call. Ctrl-C or a kill can leave either. */
  #append(message: Message): void {
    if (message.role === "tool") {
      const index = this.#unanswered.findIndex(({ id }) => id === message.callId);
      if (index < 0) return;
      this.#unanswered.splice(index, 1);
    } else {
      this.#messages.push(...this.#unanswered.map(interrupted));
      this.#unanswered = message.role === "assistant" ? [...message.calls] : [];
    }
    this.#messages.push(message);
  }
}

function interrupted({ id }: ToolCall): ToolMessage {
  return { role: "tool", callId: id, content: INTERRUPTED, isError: true };
}
