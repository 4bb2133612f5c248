// Builds one reply from the events of Anthropic's stream, or of a server that imitates it.
import { type JsonObject, objectOf, textOf } from "../../base/json.ts";
import { CallAssembler } from "./call_assembler.ts";
import type { Completion, Delta, StreamOptions } from "./chat.ts";
import { brokenStream } from "./chat_error.ts";
import { endsAtLimit } from "./ending.ts";
import { CALL_SLOT } from "./native.ts";

const INPUT_COUNTS = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"];
/** The fields of a block that come in pieces, and what the pieces are to a reader. */
const STREAMED: Record<string, Delta["type"] | undefined> = {
  text: "text",
  thinking: "reasoning",
  signature: undefined,
};
const EMPTY_BLOCKS: Record<string, JsonObject> = { text: { text: "" }, thinking: { thinking: "", signature: "" } };

/** `parts` are the blocks in their order, where there is thinking among them. */
export async function readReply(
  events: AsyncIterable<JsonObject>,
  { onDelta, onActivity }: StreamOptions,
): Promise<Completion & { parts?: JsonObject[] }> {
  const calls = new CallAssembler();
  const blocks = new Map<unknown, JsonObject>();
  let counts: JsonObject = {};
  let ending: JsonObject = {};

  const extend = (index: unknown, piece: JsonObject): void => {
    const block = blocks.get(index) ?? {};
    for (const [field, type] of Object.entries(STREAMED)) {
      const text = textOf(piece[field]);
      if (!text || !(field in block)) continue;
      block[field] += text;
      if (type) onDelta({ type, text });
    }
  };
  const start = (index: unknown, block: JsonObject): void => {
    const { type, id, name, input, data } = block;
    if (type === "tool_use") {
      // Anthropic itself starts with {}, but a proxy that does not stream puts the whole input here.
      calls.push({ index, id, name, arguments: Object.keys(input ?? {}).length > 0 ? input : undefined });
      blocks.set(index, CALL_SLOT);
    }
    if (type === "redacted_thinking") blocks.set(index, { type, data });
    if (type === "text" || type === "thinking") blocks.set(index, { type, ...EMPTY_BLOCKS[type] });
    extend(index, block);
  };

  for await (const event of events) {
    const { type, index } = event;
    const delta = objectOf(event.delta);
    if (type !== "ping") onActivity();
    if (type === "message_start") counts = objectOf(objectOf(event.message).usage);
    if (type === "content_block_start") start(index, objectOf(event.content_block));
    if (type === "content_block_delta") {
      if (delta.type === "input_json_delta") calls.push({ index, arguments: delta.partial_json });
      else extend(index, delta);
    }
    if (type === "message_delta") {
      ending = delta;
      counts = { ...counts, ...Object.fromEntries(Object.entries(objectOf(event.usage)).filter(([, count]) => count)) };
    }
    if (type === "message_stop") break;
  }
  if (!ending.stop_reason) throw brokenStream();

  const parts = [...blocks.values()];
  const content = parts.map(({ text }) => textOf(text)).join("");
  const count = (name: string): number => Number(counts[name]) || 0;
  return {
    cutOff: endsAtLimit(textOf(ending.stop_reason), textOf(objectOf(ending.stop_details).explanation)),
    message: { role: "assistant", content, calls: calls.finish() },
    usage: { inputTokens: INPUT_COUNTS.map(count).reduce((a, b) => a + b), outputTokens: count("output_tokens") },
    parts: parts.some(({ type }) => type === "thinking" || type === "redacted_thinking") ? parts : undefined,
  };
}
