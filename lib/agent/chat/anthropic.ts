// Anthropic's Messages API.
import { createHash, type Hash } from "node:crypto";
import type { JsonObject } from "../../base/json.ts";
import { readReply } from "./anthropic_reply.ts";
import type {
  AssistantMessage,
  ChatRequest,
  ModelSettings,
  Provider,
  ToolCall,
  ToolMessage,
  UserMessage,
} from "./chat.ts";
import { withFittingCalls } from "./fitting_calls.ts";
import { nativeOf, withCalls } from "./native.ts";
import { anthropicRoute, eventsOf, post, withOverrides } from "./transport.ts";

/** The API requires a limit. `request: {max_tokens: N}` changes it. */
const MAX_TOKENS = 16_000;
const ID_SHAPE = /^[\w-]+$/;
const CACHED = { cache_control: { type: "ephemeral" } };

export function createProvider(settings: ModelSettings): Provider {
  const { model } = settings;
  const { url, headers } = anthropicRoute(settings, "/messages");
  return async (request, options) => {
    const history = new History(model, request);
    const body = { ...withOverrides(wireRequest(model, request, history), settings.request), stream: true };
    const response = await post(url, headers, JSON.stringify(body), options.signal);
    const { parts, ...completion } = await readReply(eventsOf(response), options);
    if (parts) completion.message.native = { api: "anthropic", model, parts, seal: history.sealOf(parts) };
    return completion;
  };
}

/**
 * A thinking block is valid only behind the system text, tools and messages that it was written after. A reply's seal
 * is a hash of those, so after a compaction, a mask or a new system text its thinking is left out.
 */
class History {
  readonly turns: { role: string; content: JsonObject[] }[] = [];
  #hash: Hash = createHash("sha256");
  #unhashed: unknown[];

  constructor(private readonly model: string, { system, tools, messages }: ChatRequest) {
    this.#unhashed = [system, ...tools.map(({ name, description, parameters }) => [name, description, parameters])];
    for (const message of withFittingCalls(messages, ID_SHAPE)) {
      const blocks = message.role === "assistant" ? this.#replyBlocks(message) : userBlocks(message);
      // The results of parallel calls must share one user turn.
      const role = message.role === "assistant" ? "assistant" : "user";
      if (this.turns.at(-1)?.role !== role) this.turns.push({ role, content: [] });
      this.turns.at(-1)!.content.push(...blocks);
      this.#unhashed.push(...blocks);
    }
    // The next request repeats this one, and a cached prefix costs a tenth.
    const last = this.turns.at(-1)?.content;
    if (last?.length) last.push({ ...last.pop(), ...CACHED });
  }

  sealOf(parts: JsonObject[]): string {
    const before = this.#hash.update(JSON.stringify(this.#unhashed.splice(0))).digest("hex");
    this.#hash = createHash("sha256").update(before);
    return createHash("sha256").update(before + JSON.stringify(parts)).digest("hex").slice(0, 32);
  }

  #replyBlocks(message: AssistantMessage): JsonObject[] {
    const native = nativeOf(message, "anthropic", this.model);
    const isValid = native && (native.seal === undefined || native.seal === this.sealOf(native.parts));
    const parts = isValid ? native.parts : [{ type: "text", text: message.content }];
    const isBlank = ({ type, text }: JsonObject): boolean => type === "text" && String(text).trim() === "";
    return withCalls(parts.filter((part) => !isBlank(part)), message.calls, toolUse);
  }
}

function wireRequest(model: string, { system, tools }: ChatRequest, { turns }: History): JsonObject {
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

function userBlocks(message: UserMessage | ToolMessage): JsonObject[] {
  if (message.role === "tool") {
    const { callId, isError } = message;
    // The API refuses an error with no text, which an MCP server may give.
    const content = message.content || (isError ? "Error" : "");
    return [{ type: "tool_result", tool_use_id: callId, content, is_error: isError }];
  }
  const pictures = (message.pictures ?? [])
    .map(({ mediaType, data }) => ({ type: "image", source: { type: "base64", media_type: mediaType, data } }));
  return message.content ? [...pictures, { type: "text", text: message.content }] : pictures;
}

function toolUse({ id, name, input }: ToolCall): JsonObject {
  return { type: "tool_use", id, name, input };
}
