// OpenAI's Responses API, with nothing stored at the server: each request carries the whole conversation.
import { type JsonObject, objectOf } from "../../base/json.ts";
import { type ChatRequest, dataUrl, type Message, type ModelSettings, type Provider, type ToolCall } from "./chat.ts";
import { withFittingCalls } from "./fitting_calls.ts";
import { nativeOf, withCalls } from "./native.ts";
import { readReply } from "./responses_reply.ts";
import { bearer, endpoint, eventsOf, post, withOverrides } from "./transport.ts";

const ID_SHAPE = /^.{1,64}$/;

export function createProvider(settings: ModelSettings): Provider {
  const { baseUrl, model } = settings;
  const url = endpoint(baseUrl, "/responses");
  const overrides = translated(settings.request);
  return async (request, options) => {
    const body = { ...withOverrides(wireRequest(model, request), overrides), stream: true };
    const response = await post(url, bearer(settings), JSON.stringify(body), options.signal);
    return readReply(model, eventsOf(response), options);
  };
}

/** An agent file may name its fields as Chat Completions does. */
function translated(request: JsonObject): JsonObject {
  const { reasoning_effort: effort, verbosity, max_tokens, max_completion_tokens, stream_options: _, ...rest } =
    request;
  if (effort) rest.reasoning = { effort, ...objectOf(rest.reasoning) };
  if (verbosity) rest.text = { verbosity, ...objectOf(rest.text) };
  return { max_output_tokens: max_completion_tokens ?? max_tokens ?? null, ...rest };
}

function wireRequest(model: string, { system, messages, tools }: ChatRequest): JsonObject {
  return {
    model,
    instructions: system || null,
    input: withFittingCalls(messages, ID_SHAPE).flatMap((message) => itemsOf(message, model)),
    // In strict mode, which is the default here, a model must fill in every optional argument.
    tools: tools.length === 0 ? null : tools.map(({ name, description, parameters }) => ({
      type: "function",
      name,
      description,
      parameters,
      strict: false,
    })),
    store: false,
  };
}

function itemsOf(message: Message, model: string): JsonObject[] {
  const { role, content } = message;
  if (role === "tool") return [{ type: "function_call_output", call_id: message.callId, output: content }];
  if (role === "user") {
    const pictures = (message.pictures ?? []).map((picture) => ({ type: "input_image", image_url: dataUrl(picture) }));
    return [{ role, content: [{ type: "input_text", text: content }, ...pictures] }];
  }
  const parts = nativeOf(message, "responses", model)?.parts ?? (content ? [{ role, content }] : []);
  return withCalls(parts, message.calls, functionCall);
}

function functionCall({ id, name, input }: ToolCall): JsonObject {
  return { type: "function_call", call_id: id, name, arguments: JSON.stringify(input) };
}
