// Builds one reply from the chunks of a Chat Completions stream. Every field may be absent, null or of another type.
import { isObject, type JsonObject, objectOf, objectsIn, textOf } from "../../base/json.ts";
import { CallAssembler } from "./call_assembler.ts";
import type { AssistantMessage, Completion, Delta, Usage } from "./chat.ts";
import { serverError } from "./chat_error.ts";
import { endsAtLimit } from "./ending.ts";
import { ThinkFilter } from "./think_filter.ts";

/** The field of each kind of OpenRouter's `reasoning_details` that comes in pieces. */
const STREAMED_DETAILS: Record<string, string> = { "reasoning.text": "text", "reasoning.summary": "summary" };

export class CompletionsReply {
  readonly #calls = new CallAssembler();
  readonly #content: ThinkFilter;
  readonly #fields: { extra_content?: JsonObject; reasoning_details?: JsonObject[] } = {};
  #text = "";
  #refusal = "";
  #reasoning: AssistantMessage["reasoning"];
  #usage?: Usage;
  #finishReason = "";

  constructor(private readonly model: string, private readonly onDelta: (delta: Delta) => void) {
    this.#content = new ThinkFilter((delta) => {
      if (delta.type === "text") this.#text += delta.text;
      onDelta(delta);
    });
  }

  get finished(): boolean {
    return this.#finishReason !== "";
  }

  /** Takes a chunk, or the whole body of a reply that was not streamed. */
  push(chunk: JsonObject): void {
    const [choice = {}] = objectsIn(chunk.choices);
    // Kimi counts inside the choice.
    const usage = chunk.usage ?? choice.usage;
    if (isObject(usage)) {
      const { prompt_tokens, completion_tokens } = usage;
      this.#usage = { inputTokens: Number(prompt_tokens) || 0, outputTokens: Number(completion_tokens) || 0 };
    }
    if (choice.error) throw serverError(JSON.stringify(choice));
    this.#finishReason = textOf(choice.finish_reason) || this.#finishReason;
    if (isObject(choice.delta)) this.#take(choice.delta, false);
    else if (isObject(choice.message)) this.#take(choice.message, true);
  }

  finish(): Completion {
    this.#content.finish();
    const cutOff = endsAtLimit(this.#refusal ? "refusal" : this.#finishReason, this.#refusal);
    const message: AssistantMessage = { role: "assistant", content: this.#text, calls: this.#calls.finish() };
    if (this.#reasoning) message.reasoning = this.#reasoning;
    const [fields, parts] = [this.#fields, this.#calls.extras];
    if ([fields, ...parts].some((extra) => Object.keys(extra).length > 0)) {
      message.native = { api: "completions", model: this.model, fields, parts };
    }
    return { message, cutOff, usage: this.#usage };
  }

  #take(part: JsonObject, whole: boolean): void {
    this.#takeReasoning(part);
    objectsIn(part.reasoning_details).forEach((detail) => this.#takeDetail(detail));
    if (isObject(part.extra_content)) this.#fields.extra_content = part.extra_content;
    this.#refusal += textOf(part.refusal);
    // Mistral and Databricks send a list of typed parts.
    for (const { type, text, thinking, refusal } of partsOf(part.content)) {
      if (type === "text" || type === "output_text") this.#content.push(textOf(text));
      if (type === "refusal") this.#refusal += textOf(refusal);
      for (const { text } of partsOf(thinking)) this.onDelta({ type: "reasoning", text: textOf(text) });
    }
    objectsIn(part.tool_calls).forEach(({ index, id, function: called, extra_content }, position) => {
      const { name, arguments: pieces } = objectOf(called);
      const extra = isObject(extra_content) ? { extra_content } : undefined;
      this.#calls.push({ index: whole ? position : index, id, name, arguments: pieces, extra });
    });
  }

  #takeReasoning(part: JsonObject): void {
    // DeepSeek and Kimi want the field back even where it was empty.
    if (part.reasoning_content === "") this.#reasoning ??= { field: "reasoning_content", text: "" };
    // Some servers send the same text under both names.
    const field = part.reasoning_content ? "reasoning_content" : "reasoning";
    const text = textOf(part[field]);
    if (!text) return;
    if (this.#reasoning?.text) this.#reasoning.text += text;
    else this.#reasoning = { field, text };
    this.onDelta({ type: "reasoning", text });
  }

  /** A signature covers a whole block, so its pieces are joined. */
  #takeDetail(detail: JsonObject): void {
    const details = this.#fields.reasoning_details ??= [];
    const last = details.at(-1);
    const field = STREAMED_DETAILS[textOf(detail.type)];
    if (!field || !last || last.type !== detail.type || last.index !== detail.index || last.signature) {
      details.push({ ...detail });
      return;
    }
    const text = textOf(last[field]) + textOf(detail[field]);
    for (const [name, value] of Object.entries(detail)) if (value) last[name] = value;
    last[field] = text;
  }
}

function partsOf(content: unknown): JsonObject[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : objectsIn(content);
}
