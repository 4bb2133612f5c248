// One request to a model server, and the events of its reply.
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { UserError } from "../../base/errors.ts";
import { fetchFailure } from "../../base/fetch_failure.ts";
import { isObject, type JsonObject, tryParseJson } from "../../base/json.ts";
import { MAX_MODEL_REPLY_CHARACTERS } from "../../base/limits.ts";
import { readAll } from "../../base/streams.ts";
import { VERSION } from "../../base/version.ts";
import { settlesWithin } from "../../base/with_deadline.ts";
import type { ModelSettings } from "./chat.ts";
import { ChatError, endlessReply, serverError } from "./chat_error.ts";

/** The server is there, and may be restarting. */
const HUNG_UP = /connection (closed|reset)|broken pipe/i;
const LINGER_MS = 1000;
/** The last event of the Responses API repeats the request and the whole reply. */
const LONGEST_EVENT = 4 * MAX_MODEL_REPLY_CHARACTERS;

/** What `eventsOf` gives for `data: [DONE]`. */
export const DONE: JsonObject = Object.freeze({});

export function endpoint(baseUrl: string, path: string): URL {
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/\/?$/, path);
  return url;
}

export function bearer({ apiKey }: ModelSettings): Record<string, string> {
  return apiKey ? { authorization: `Bearer ${apiKey}` } : {};
}

export function anthropicRoute(
  { baseUrl, apiKey }: ModelSettings,
  path: string,
): { url: URL; headers: Record<string, string> } {
  return {
    // Anthropic's own address is known without /v1, and every other baseUrl in mm ends in it.
    url: endpoint(baseUrl.replace(/\/v1\/?$/, ""), `/v1${path}`),
    headers: { "anthropic-version": "2023-06-01", ...apiKey && { "x-api-key": apiKey } },
  };
}

export function withOverrides(body: JsonObject, overrides: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries({ ...body, ...overrides }).filter(([, value]) => value !== null));
}

/** Any status but a success is a ChatError. */
export async function post(
  url: URL,
  ownHeaders: Record<string, string>,
  body: string,
  signal: AbortSignal,
): Promise<Response> {
  const headers = { "content-type": "application/json", "user-agent": `mm/${VERSION}`, ...ownHeaders };
  // A redirect would carry the key and the conversation elsewhere.
  const response = await fetch(url, { method: "POST", headers, body, signal, redirect: "manual" }).catch((error) => {
    const cause = fetchFailure(error);
    throw HUNG_UP.test(cause)
      ? new ChatError("transient", `the model server at ${url.origin} hung up: ${cause}`)
      : new ChatError("unreachable", `cannot reach the model server at ${url.origin}: ${cause}`);
  });
  if (response.ok) return response;
  const said = await wholeText(response);
  // It repeats the query of baseUrl, which may hold a secret.
  const moved = response.headers.get("location")?.split("?")[0];
  throw serverError(moved ? `moved to ${moved}; correct baseUrl` : said, response.status, response.headers);
}

export async function wholeText({ body }: Response): Promise<string> {
  try {
    return body ? new TextDecoder().decode(await readAll(body, LONGEST_EVENT, "the reply")) : "";
  } catch (error) {
    throw error instanceof UserError ? endlessReply() : error;
  }
}

/** Each event's JSON. An error in the stream is thrown. */
export async function* eventsOf(response: Response): AsyncGenerator<JsonObject> {
  if (!response.body) return;
  const reader = response.body.getReader();
  const decoder = new TextDecoder();
  const parsed: EventSourceMessage[] = [];
  const parser = createParser({
    onEvent: (event) => parsed.push(event),
    maxBufferSize: LONGEST_EVENT,
    onError({ type, field, value = "", line = "" }): void {
      if (type === "max-buffer-size-exceeded") throw endlessReply();
      // Older llama.cpp has an `error:` field, with [DONE] after it. A proxy may pass an error on as bare JSON.
      if (field === "error") parsed.push({ event: "error", data: value });
      else if (isError(tryParseJson(line))) parsed.push({ event: "error", data: line });
    },
  });
  try {
    for (let isOpen = true; isOpen;) {
      const { value, done } = await reader.read();
      isOpen = !done;
      // Some servers leave out the empty line after their last event.
      parser.feed(done ? "\n\n" : decoder.decode(value, { stream: true }));
      for (const event of parsed.splice(0)) if (event.event === "error" || event.data.trim()) yield jsonOf(event);
    }
  } finally {
    linger(reader);
  }
}

function jsonOf({ event, data }: EventSourceMessage): JsonObject {
  if (data.startsWith("[DONE]")) return DONE;
  const json = tryParseJson(data);
  if (event === "error" || isError(json)) throw serverError(data);
  if (!isObject(json)) throw new ChatError("transient", "the model server sent a chunk that is not JSON");
  return json;
}

function isError(json: unknown): boolean {
  return isObject(json) && (Boolean(json.error) || json.type === "error");
}

/** Only a response that is read to its end leaves its connection for the next request. */
function linger(reader: ReadableStreamDefaultReader<Uint8Array>): void {
  const drain = async (): Promise<void> => {
    while (!(await reader.read()).done);
  };
  settlesWithin(drain().catch(() => {}), LINGER_MS).then(() => reader.cancel()).catch(() => {});
}
