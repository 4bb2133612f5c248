import assert from "node:assert/strict";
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

const LONG_ID = "x".repeat(70);
const ODD_IDS = [["call_0"], ["call_0"], ["call00004", "functions.f:0"], [`${LONG_ID}1`, `${LONG_ID}2`]];

/** A history whose calls have ids that repeat, are long or hold odd characters, and a name that no tool could have. */
export const ODD_CALLS = ODD_IDS.reduce((request, ids) => {
  const calls = ids.map((id) => ({ id, name: `f<|channel|>${LONG_ID}`, input: {} }));
  return after(request, { role: "assistant", content: "", calls });
}, HELLO);

/** For what a server got of `ODD_CALLS`. `answered` are the ids that the results name. */
export function assertFitting(calls: Record<string, unknown>[], answered: unknown[], idShape: RegExp) {
  assert.equal(new Set(answered).size, ODD_IDS.flat().length);
  assert.deepEqual(calls.map(({ id }) => id), answered);
  for (const { id, name } of calls) {
    assert.match(String(id), idShape);
    assert.match(String(name), /^[\w-]{1,64}$/);
  }
}
