// A server may refuse a history that another model or an earlier run wrote, and would then refuse every later request
// too. Where it says what it objects to, it is sent the history amended. The conversation itself stays as it is.
import type { Message } from "./chat.ts";
import type { ChatError } from "./chat_error.ts";
import { PLAINEST_ID, withFittingCalls } from "./fitting_calls.ts";

interface Amendment {
  complaint: RegExp;
  /** Undefined for a message that is not at fault. */
  amend(message: Message, model: string, previous?: Message): Message | Message[] | undefined;
  /** For the person, where something of theirs is lost. */
  notice?: string;
}

/** Google's documented stand-in, for a call that Gemini did not make. */
const UNSIGNED = { extra_content: { google: { thought_signature: "skip_thought_signature_validator" } } };
const PAUSE: Message = { role: "assistant", content: "I have these results.", calls: [] };
const NO_PICTURE = "[A picture is left out here, since this model refused it.]";

const AMENDMENTS: Amendment[] = [
  {
    // DeepSeek and Kimi. Kimi takes an empty text for a missing one.
    complaint: /reasoning_content.{0,60}(is missing|must be passed)|missing.{0,5}reasoning_content/i,
    amend(message) {
      if (message.role !== "assistant") return undefined;
      const { field, text } = message.reasoning ?? {};
      if (field === "reasoning_content" && text) return undefined;
      return { ...message, reasoning: { field: "reasoning_content", text: text || " " } };
    },
  },
  {
    // Groq, Cerebras and Mistral.
    complaint: /\breasoning(_content)?\b.{0,80}(is unsupported|not permitted)|extra_forbidden.{0,120}\breasoning/i,
    amend: (message) =>
      message.role === "assistant" && message.reasoning ? { ...message, reasoning: undefined } : undefined,
  },
  {
    complaint: /missing a .?thought_signature|(corrupted|invalid) thought.signature/i,
    amend(message, model) {
      if (message.role !== "assistant" || message.calls.length === 0) return undefined;
      return { ...message, native: { api: "completions", model, parts: message.calls.map(() => UNSIGNED) } };
    },
  },
  {
    // Anthropic and OpenAI, as after a change of account.
    complaint:
      /invalid .?(signature|data).? in .?(redacted_)?thinking|thinking.? blocks.{0,80}modified|encrypted.content/i,
    amend: (message) => message.role === "assistant" && message.native ? { ...message, native: undefined } : undefined,
  },
  {
    // Mistral and its chat templates, where the person spoke during a turn or interrupted one.
    complaint: /role .?user.? after role .?tool|roles must alternate/i,
    amend: (message, _, previous) =>
      message.role === "user" && previous?.role === "tool" ? [PAUSE, message] : undefined,
  },
  {
    complaint: /\bimages?\b|image_url|\bvision\b|multi-?modal/i,
    amend(message) {
      if (message.role !== "user" || !message.pictures?.length) return undefined;
      return { role: "user", content: `${NO_PICTURE}\n\n${message.content}` };
    },
    notice: "the pictures so far are left out",
  },
];

/** On Chat Completions, ids stay as they are until a server objects: some servers read their own back. */
const CALL_COMPLAINTS = [
  /tool call id was .{0,200}must be/i, // Mistral
  /tool_calls\[\d+\]\.(id|function\.name)\b/, // OpenAI
  /tool_use.? ids must be unique/i, // Anthropic, behind a gateway
];

export class Amendments {
  readonly #amended = new WeakMap<Message, Message[]>();
  #fitsCalls = false;

  constructor(private readonly model: string) {}

  applied(messages: readonly Message[]): Message[] {
    const amended = messages.flatMap((message) => this.#versionOf(message));
    return this.#fitsCalls ? withFittingCalls(amended, PLAINEST_ID) : amended;
  }

  /** The amendment that answers `error`, if one that is not among `tried` changed a message. */
  learn(error: ChatError, messages: readonly Message[], tried: Set<unknown>): { notice?: string } | undefined {
    if (!this.#fitsCalls && CALL_COMPLAINTS.some((complaint) => complaint.test(error.body))) {
      this.#fitsCalls = true;
      return {};
    }
    for (const amendment of AMENDMENTS) {
      if (tried.has(amendment) || !amendment.complaint.test(error.body) || !this.#apply(amendment, messages)) continue;
      tried.add(amendment);
      return amendment;
    }
  }

  #versionOf(message: Message): Message[] {
    return this.#amended.get(message) ?? [message];
  }

  #apply({ amend }: Amendment, messages: readonly Message[]): boolean {
    let hasChanged = false;
    let previous: Message | undefined;
    for (const original of messages) {
      const amended = this.#versionOf(original).flatMap((message) => {
        const change = amend(message, this.model, previous);
        hasChanged ||= change !== undefined;
        previous = message;
        return change ?? message;
      });
      this.#amended.set(original, amended);
    }
    return hasChanged;
  }
}
