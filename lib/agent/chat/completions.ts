// Chat Completions, as OpenAI, Gemini, DeepSeek, OpenRouter, llama.cpp, Ollama, vLLM and LM Studio speak them.
import { isObject, type JsonObject, tryParseJson } from "../../base/json.ts";
import {
  type AssistantMessage,
  type ChatRequest,
  type Completion,
  dataUrl,
  type Message,
  type ModelSettings,
  type Provider,
} from "./chat.ts";
import { brokenStream, ChatError, serverError } from "./chat_error.ts";
import { CompletionsReply } from "./completions_reply.ts";
import { nativeOf } from "./native.ts";
import { oncePerMessage } from "./once_per_message.ts";
import { bearer, DONE, endpoint, eventsOf, post, wholeText, withOverrides } from "./transport.ts";

export function createProvider(settings: ModelSettings): Provider {
  const url = endpoint(settings.baseUrl, "/chat/completions");
  const encoded = oncePerMessage((message) => JSON.stringify(wireMessage(message, settings.model)));
  return async (request, { signal, onDelta, onActivity }) => {
    const body = requestBody(settings, request, alternating(request.messages).map(encoded));
    const response = await post(url, bearer(settings), body, signal);
    const reply = new CompletionsReply(settings.model, onDelta);
    if (/application\/json|html/.test(response.headers.get("content-type") ?? "")) return readWhole(response, reply);
    for await (const chunk of eventsOf(response)) {
      onActivity();
      if (chunk === DONE) return reply.finish();
      reply.push(chunk);
    }
    if (!reply.finished) throw brokenStream();
    return reply.finish();
  };
}

async function readWhole(response: Response, reply: CompletionsReply): Promise<Completion> {
  const text = await wholeText(response);
  const body = tryParseJson(text);
  if (isObject(body) && body.error) throw serverError(text);
  if (!isObject(body) || !body.choices) {
    throw new ChatError(
      "refused",
      "the server's reply is no chat completion. Check baseUrl, which usually ends in /v1",
    );
  }
  reply.push(body);
  return reply.finish();
}

/** `history` is JSON already, so that a long one is not encoded anew for each request. */
function requestBody({ model, request }: ModelSettings, { system, tools }: ChatRequest, history: string[]): string {
  if (system) history.unshift(JSON.stringify({ role: "system", content: system }));
  const fields = withOverrides({
    model,
    tools: tools.length === 0 ? null : tools.map(({ name, description, parameters }) => ({
      type: "function",
      function: { name, description, parameters },
    })),
    stream: true,
    stream_options: { include_usage: true },
  }, request);
  return `{"messages":[${history.join(",")}],${JSON.stringify(fields).slice(1)}`;
}

/** A prompt that got no answer is followed by the next, and some chat templates refuse two user messages in a row. */
function alternating(messages: readonly Message[]): Message[] {
  const joined: Message[] = [];
  for (const message of messages) {
    const earlier = joined.at(-1);
    if (message.role !== "user" || earlier?.role !== "user") {
      joined.push(message);
      continue;
    }
    const pictures = [...earlier.pictures ?? [], ...message.pictures ?? []];
    joined[joined.length - 1] = { role: "user", content: `${earlier.content}\n\n${message.content}`, pictures };
  }
  return joined;
}

function wireMessage(message: Message, model: string): JsonObject {
  if (message.role === "assistant") return wireReply(message, model);
  if (message.role === "tool") return { role: "tool", tool_call_id: message.callId, content: message.content };
  const { content, pictures = [] } = message;
  const parts = pictures.map((picture) => ({ type: "image_url", image_url: { url: dataUrl(picture) } }));
  return { role: "user", content: parts.length > 0 ? [{ type: "text", text: content }, ...parts] : content };
}

function wireReply(message: AssistantMessage, model: string): JsonObject {
  const native = nativeOf(message, "completions", model);
  const wire: JsonObject = { ...native?.fields, role: "assistant", content: message.content };
  if (message.reasoning) wire[message.reasoning.field] = message.reasoning.text;
  if (message.calls.length > 0) {
    wire.tool_calls = message.calls.map(({ id, name, input }, index) => ({
      ...native?.parts[index],
      id,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    }));
  }
  return wire;
}
