// Builds one reply from the events of a Responses stream. Pieces are only shown; the finished items count.
import { type JsonObject, objectOf, objectsIn, textOf } from "../../base/json.ts";
import { MAX_MODEL_REPLY_CHARACTERS } from "../../base/limits.ts";
import { CallAssembler } from "./call_assembler.ts";
import type { AssistantMessage, Completion, Delta, StreamOptions } from "./chat.ts";
import { brokenStream, endlessReply, serverError } from "./chat_error.ts";
import { endsAtLimit } from "./ending.ts";
import { CALL_SLOT } from "./native.ts";

const SHOWN: Record<string, Delta["type"]> = {
  "response.output_text.delta": "text",
  "response.reasoning_text.delta": "reasoning",
  "response.reasoning_summary_text.delta": "reasoning",
};

export async function readReply(
  model: string,
  events: AsyncIterable<JsonObject>,
  { onDelta, onActivity }: StreamOptions,
): Promise<Completion> {
  const items: JsonObject[] = [];
  let size = 0;
  for await (const event of events) {
    onActivity();
    const [type, text, response] = [textOf(event.type), textOf(event.delta), objectOf(event.response)];
    if ((size += text.length) > MAX_MODEL_REPLY_CHARACTERS) throw endlessReply();
    if (Object.hasOwn(SHOWN, type)) onDelta({ type: SHOWN[type], text });
    if (type === "response.output_item.done") items.push(objectOf(event.item));
    if (type === "response.failed") throw serverError(JSON.stringify({ error: response.error }));
    if (type === "response.completed" || type === "response.incomplete") {
      // Some servers list no items here, and an item that was cut off may be here alone.
      const listed = objectsIn(response.output);
      const completion = completionOf(model, listed.length > items.length ? listed : items, response);
      return type === "response.incomplete" ? { ...completion, cutOff: true } : completion;
    }
  }
  throw brokenStream();
}

function completionOf(model: string, items: JsonObject[], response: JsonObject): Completion {
  const refusal = items.map((item) => joined(item, "refusal")).join("");
  const cutOff = endsAtLimit(refusal ? "refusal" : textOf(objectOf(response.incomplete_details).reason), refusal);
  const calls = new CallAssembler();
  items.filter(({ type }) => type === "function_call")
    .forEach(({ call_id: id, name, arguments: text }, index) => calls.push({ index, id, name, arguments: text }));
  const parts = items.flatMap(keptOf);
  const content = parts.flatMap(({ role, content }) => role ? textOf(content) : []).join("\n\n");
  const message: AssistantMessage = { role: "assistant", content, calls: calls.finish() };
  if (parts.some(({ type, phase }) => type === "reasoning" || phase)) {
    message.native = { api: "responses", model, parts };
  }
  const { input_tokens, output_tokens } = objectOf(response.usage);
  const usage = { inputTokens: Number(input_tokens) || 0, outputTokens: Number(output_tokens) || 0 };
  return { message, cutOff, usage };
}

/** The server has stored nothing, so an item that is only an id cannot go back to it. */
function keptOf(item: JsonObject): JsonObject[] {
  const { type, phase, status: _, ...rest } = item;
  if (type === "function_call") return [CALL_SLOT];
  if (type === "reasoning") return item.encrypted_content || joined(item, "text") ? [{ type, ...rest }] : [];
  const content = type === "message" ? joined(item, "text") : "";
  return content ? [{ role: "assistant", content, phase: phase ?? undefined }] : [];
}

function joined({ content }: JsonObject, field: "text" | "refusal"): string {
  return objectsIn(content).map((part) => textOf(part[field])).join("");
}
