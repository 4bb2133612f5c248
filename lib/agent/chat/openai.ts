// Chat completions, as OpenAI, llama.cpp, Ollama, vLLM, LM Studio and OpenRouter speak them.
import OpenAI from "openai";
import { _iterSSEMessages as serverSentEvents } from "openai/core/streaming";
import { isObject, type JsonObject, tryParseJson } from "../../base/json.ts";
import { settlesWithin } from "../../base/with_deadline.ts";
import type { ChatRequest, Completion, Message, ModelSettings, Provider, StreamOptions } from "./chat.ts";
import { brokenStream, ChatError, serverError } from "./chat_error.ts";
import { oncePerMessage } from "./once_per_message.ts";
import { OpenAiReply } from "./openai_reply.ts";
import { fetchWith, QUIET_SDK, rethrowFailure, withOverrides } from "./transport.ts";

const LINGER_MS = 1000;

export function createProvider(settings: ModelSettings): Provider {
  const fetch = fetchWith(settings.apiKey ? { authorization: `Bearer ${settings.apiKey}` } : {});
  const client = new OpenAI({ ...QUIET_SDK, baseURL: settings.baseUrl, fetch });
  return async (request, options) => {
    const body = requestBody(settings, request);
    const headers = { "content-type": "application/json" };
    const call = client.post("/chat/completions", { body, headers, stream: true, signal: options.signal });
    const response = await call.asResponse().catch(rethrowFailure);
    const type = response.headers.get("content-type") ?? "";
    return /application\/json|html/.test(type) ? readWhole(response, options) : readStream(response, options);
  };
}

/** The SDK's own iterator hides `[DONE]`, without which a dropped connection looks like a finished reply. */
async function readStream(response: Response, { onDelta, onActivity }: StreamOptions): Promise<Completion> {
  const reply = new OpenAiReply(onDelta);
  const connection = new AbortController();
  const events = serverSentEvents(response, connection);
  try {
    for (let next; !(next = await events.next()).done;) {
      const { event, data } = next.value;
      onActivity();
      if (event === "error") throw serverError(data);
      if (data.startsWith("[DONE]")) {
        // Only a response that is read to its end leaves its connection for the next request.
        settlesWithin(Array.fromAsync(events), LINGER_MS).then((ended) => ended || connection.abort());
        return reply.finish();
      }
      const chunk = tryParseJson(data);
      if (isObject(chunk)) reply.push(chunk);
      else if (data.trim() !== "") throw new ChatError("transient", "the model server sent a chunk that is not JSON");
    }
  } catch (error) {
    await events.return();
    throw error;
  }
  if (!reply.finished) throw brokenStream();
  return reply.finish();
}

async function readWhole(response: Response, { onDelta }: StreamOptions): Promise<Completion> {
  const body = tryParseJson(await response.text());
  if (!isObject(body) || !(body.choices || body.error)) {
    throw new ChatError(
      "refused",
      "the server's reply is no chat completion. Check baseUrl, which usually ends in /v1",
    );
  }
  const reply = new OpenAiReply(onDelta);
  reply.push(body);
  return reply.finish();
}

const encoded = oncePerMessage((message) => JSON.stringify(wireMessage(message)));

/** Encoded here, since it holds fields of other servers, and the SDK would encode the whole history each time. */
function requestBody({ model, request }: ModelSettings, { system, messages, tools }: ChatRequest): string {
  const history = alternating(messages).map(encoded);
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

function wireMessage(message: Message): JsonObject {
  if (message.role === "user") {
    const { content, pictures = [] } = message;
    const parts = pictures
      .map(({ mediaType, data }) => ({ type: "image_url", image_url: { url: `data:${mediaType};base64,${data}` } }));
    return { role: "user", content: parts.length > 0 ? [{ type: "text", text: content }, ...parts] : content };
  }
  if (message.role === "tool") return { role: "tool", tool_call_id: message.callId, content: message.content };
  const wire: JsonObject = { role: "assistant", content: message.content };
  if (message.reasoning) wire[message.reasoning.field] = message.reasoning.text;
  if (message.calls.length > 0) {
    wire.tool_calls = message.calls.map(({ id, name, input }) => ({
      id,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    }));
  }
  return wire;
}
