// Builds one reply from the chunks of an OpenAI-compatible stream. Every field may be absent, null or of another type.
import { isObject, type JsonObject } from "../../base/json.ts";
import { CallAssembler } from "./call_assembler.ts";
import type { AssistantMessage, Completion, Delta, Usage } from "./chat.ts";
import { serverError } from "./chat_error.ts";
import { ThinkFilter } from "./think_filter.ts";

export class OpenAiReply {
  readonly #calls = new CallAssembler();
  readonly #content: ThinkFilter;
  #text = "";
  #reasoning: AssistantMessage["reasoning"];
  #usage?: Usage;
  #finishReason?: string;

  constructor(private readonly onDelta: (delta: Delta) => void) {
    this.#content = new ThinkFilter((delta) => {
      if (delta.type === "text") this.#text += delta.text;
      onDelta(delta);
    });
  }

  get finished(): boolean {
    return this.#finishReason !== undefined;
  }

  /** Takes a chunk, or the whole body of a reply that was not streamed. */
  push(chunk: JsonObject): void {
    if (chunk.error) throw serverError(JSON.stringify(chunk));
    if (isObject(chunk.usage)) {
      const { prompt_tokens, completion_tokens } = chunk.usage;
      this.#usage = { inputTokens: Number(prompt_tokens) || 0, outputTokens: Number(completion_tokens) || 0 };
    }
    const [choice] = objectsIn(chunk.choices);
    if (!choice) return;
    if (choice.error || choice.finish_reason === "error") throw serverError(JSON.stringify(choice));
    if (typeof choice.finish_reason === "string" && choice.finish_reason) this.#finishReason = choice.finish_reason;
    if (isObject(choice.delta)) this.#take(choice.delta, false);
    else if (isObject(choice.message)) this.#take(choice.message, true);
  }

  finish(): Completion {
    this.#content.finish();
    const message: AssistantMessage = { role: "assistant", content: this.#text, calls: this.#calls.finish() };
    if (this.#reasoning) message.reasoning = this.#reasoning;
    return { message, cutOff: this.#finishReason === "length", usage: this.#usage };
  }

  #take(part: JsonObject, whole: boolean): void {
    // Some servers send the same text under both names.
    const field = part.reasoning_content ? "reasoning_content" : "reasoning";
    const thought = part[field];
    if (typeof thought === "string" && thought) {
      (this.#reasoning ??= { field, text: "" }).text += thought;
      this.onDelta({ type: "reasoning", text: thought });
    }
    const text = part.content || part.refusal;
    if (typeof text === "string") this.#content.push(text);
    objectsIn(part.tool_calls).forEach((call, position) => {
      const { name, arguments: pieces } = isObject(call.function) ? call.function : {} as JsonObject;
      this.#calls.push({ index: whole ? position : call.index, id: call.id, name, arguments: pieces });
    });
  }
}

function objectsIn(list: unknown): JsonObject[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}
