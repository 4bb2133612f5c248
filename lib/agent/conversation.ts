// The messages of one conversation, kept in a shape that every server accepts.
import type { Message, ToolCall, ToolMessage } from "./chat/chat.ts";

/** A change to a conversation. Replaying all of them rebuilds it. */
export type Entry = { type: "message"; message: Message } | { type: "compacted"; messages: Message[] };

const INTERRUPTED = "Error: this call was interrupted. It may have run in part or in full.";

export class Conversation {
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
