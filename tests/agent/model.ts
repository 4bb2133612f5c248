import type { AssistantMessage, ChatRequest, ModelSettings } from "../../lib/agent/chat/chat.ts";
import { ChatModel, type ModelEvent } from "../../lib/agent/chat/model.ts";

export const HELLO: ChatRequest = { system: "Be brief.", messages: [{ role: "user", content: "Hello" }], tools: [] };

export function settingsFor(baseUrl: string, settings: Partial<ModelSettings> = {}): ModelSettings {
  return { provider: "openai", model: "m", request: {}, timeout: 60_000, contextWindow: 8192, baseUrl, ...settings };
}

export function modelAt(baseUrl: string, settings: Partial<ModelSettings> = {}) {
  const model = new ChatModel(settingsFor(baseUrl, settings));
  const events: ModelEvent[] = [];
  const complete = (request = HELLO, signal = new AbortController().signal) =>
    model.complete(request, signal, (event) => events.push(event));
  return { complete, events };
}

/** A failure that asks to be tried again at once. */
export function failing(status: number, body: unknown) {
  const text = typeof body === "string" ? body : JSON.stringify(body);
  return new Response(text, { status, headers: { "retry-after": "0" } });
}

/** The history after a reply, with a result for each of its calls. */
export function after(request: ChatRequest, message: AssistantMessage): ChatRequest {
  const results = message.calls.map(({ id }) => ({ role: "tool", callId: id, content: "r", isError: false } as const));
  return { ...request, messages: [...request.messages, message, ...results] };
}

/** As OpenAI and Anthropic turn a request down. */
export function invalid(message: string, status = 400) {
  return failing(status, { error: { type: "invalid_request_error", message } });
}
