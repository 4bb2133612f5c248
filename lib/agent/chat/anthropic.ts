// Anthropic's Messages API.
import Anthropic from "@anthropic-ai/sdk";
import type { JsonObject } from "../../base/json.ts";
import { CallAssembler } from "./call_assembler.ts";
import type {
  AssistantMessage,
  ChatRequest,
  Completion,
  Message,
  ModelSettings,
  Provider,
  StreamOptions,
} from "./chat.ts";
import { brokenStream, serverError } from "./chat_error.ts";
import { fetchWith, QUIET_SDK, rethrowFailure, withOverrides } from "./transport.ts";

/** The API requires a limit. `request: {max_tokens: N}` changes it. */
const MAX_TOKENS = 16_000;
const CACHED = { cache_control: { type: "ephemeral" } };

export function createProvider(settings: ModelSettings): Provider {
  const fetch = fetchWith(settings.apiKey ? { "x-api-key": settings.apiKey } : {});
  // The SDK adds /v1 itself, and every other baseUrl in mm ends in it.
  const baseURL = settings.baseUrl.replace(/\/v1\/?$/, "");
  const client = new Anthropic({ ...QUIET_SDK, authToken: null, baseURL, fetch });
  return async (request, options) => {
    const body = { ...withOverrides(wireRequest(settings.model, request), settings.request), stream: true };
    const call = client.messages.create(body as Anthropic.MessageCreateParamsStreaming, { signal: options.signal });
    try {
      return await readStream(await call.catch(rethrowFailure), options);
    } catch (error) {
      throw error instanceof Anthropic.APIError && error.error ? serverError(JSON.stringify(error.error)) : error;
    }
  };
}

async function readStream(
  events: AsyncIterable<Anthropic.RawMessageStreamEvent>,
  { onDelta, onActivity }: StreamOptions,
): Promise<Completion> {
  const calls = new CallAssembler();
  const thinking = new Map<number, Record<string, string>>();
  const usage = { inputTokens: 0, outputTokens: 0 };
  let content = "";
  let stopReason: string | null = null;
  const say = (text: string): void => {
    content += text;
    onDelta({ type: "text", text });
  };
  for await (const event of events) {
    onActivity();
    if (event.type === "message_start") {
      const used = event.message.usage;
      usage.inputTokens = (used?.input_tokens ?? 0) + (used?.cache_read_input_tokens ?? 0) +
        (used?.cache_creation_input_tokens ?? 0);
    } else if (event.type === "message_delta") {
      stopReason = event.delta.stop_reason;
      usage.outputTokens = event.usage?.output_tokens ?? 0;
    } else if (event.type === "content_block_start") {
      const { index, content_block: block } = event;
      if (block.type === "tool_use") {
        // Anthropic itself starts with {}, but a proxy that does not stream puts the whole input here.
        const whole = Object.keys(block.input ?? {}).length > 0 ? block.input : undefined;
        calls.push({ index, id: block.id, name: block.name, arguments: whole });
      }
      if (block.type === "text" && block.text) say(block.text);
      if (block.type === "thinking") thinking.set(index, { type: block.type, thinking: "", signature: "" });
      if (block.type === "redacted_thinking") thinking.set(index, { type: block.type, data: block.data });
    } else if (event.type === "content_block_delta") {
      const { index, delta } = event;
      const thought = thinking.get(index);
      if (delta.type === "input_json_delta") calls.push({ index, arguments: delta.partial_json });
      if (delta.type === "signature_delta" && thought) thought.signature += delta.signature;
      if (delta.type === "thinking_delta" && thought) {
        thought.thinking += delta.thinking;
        onDelta({ type: "reasoning", text: delta.thinking });
      }
      if (delta.type === "text_delta") say(delta.text);
    }
  }
  if (!stopReason) throw brokenStream();
  const message: AssistantMessage = { role: "assistant", content, calls: calls.finish() };
  if (thinking.size > 0) message.thinking = [...thinking.values()];
  return { message, cutOff: ["max_tokens", "model_context_window_exceeded"].includes(stopReason), usage };
}

function wireRequest(model: string, { system, messages, tools }: ChatRequest): JsonObject {
  const turns: { role: string; content: JsonObject[] }[] = [];
  for (const message of messages) {
    // The results of parallel calls must share one user turn.
    const role = message.role === "assistant" ? "assistant" : "user";
    if (turns.at(-1)?.role !== role) turns.push({ role, content: [] });
    turns.at(-1)!.content.push(...blocksOf(message));
  }
  // The next request repeats this one, and a cached prefix costs a tenth.
  Object.assign(turns.at(-1)?.content.at(-1) ?? {}, CACHED);
  return {
    model,
    max_tokens: MAX_TOKENS,
    system: system || null,
    messages: turns,
    tools: tools.length === 0
      ? null
      : tools.map(({ name, description, parameters }) => ({ name, description, input_schema: parameters })),
  };
}

function blocksOf(message: Message): JsonObject[] {
  if (message.role === "user") {
    const pictures = (message.pictures ?? [])
      .map(({ mediaType, data }) => ({ type: "image", source: { type: "base64", media_type: mediaType, data } }));
    return message.content ? [...pictures, { type: "text", text: message.content }] : pictures;
  }
  if (message.role === "tool") {
    const { callId, content, isError } = message;
    return [{ type: "tool_result", tool_use_id: wireId(callId), content, is_error: isError }];
  }
  return [
    ...(message.thinking ?? []).map((block) => ({ ...block })),
    ...(message.content.trim() ? [{ type: "text", text: message.content }] : []),
    ...message.calls.map(({ id, name, input }) => ({ type: "tool_use", id: wireId(id), name, input })),
  ];
}

/** A resumed conversation may hold the ids of another provider. */
function wireId(id: string): string {
  return id.replace(/[^\w-]/g, "_");
}
