// The names of the models that a server offers.
import { messageOf, UserError } from "../../base/errors.ts";
import { isObject, tryParseJson } from "../../base/json.ts";
import { MAX_MODEL_LIST_BYTES } from "../../base/limits.ts";
import { readAll } from "../../base/streams.ts";
import { withDeadline } from "../../base/with_deadline.ts";
import type { ModelSettings } from "./chat.ts";
import { anthropicRoute, bearer, endpoint } from "./transport.ts";

const DEADLINE_MS = 10_000;

/** Throws a UserError where the server gives no list. */
export async function listModels(settings: ModelSettings, signal: AbortSignal): Promise<string[]> {
  try {
    const reply = await withDeadline(DEADLINE_MS, signal, (limited) => fetchList(settings, limited));
    const models = isObject(reply) && Array.isArray(reply.data) ? reply.data.filter(isObject) : [];
    if (models.length === 0) throw new Error("no list came");
    return models.map(({ id }) => String(id));
  } catch (error) {
    signal.throwIfAborted();
    throw new UserError(`the server does not list its models (${messageOf(error)}); name one: /model NAME`);
  }
}

async function fetchList(settings: ModelSettings, signal: AbortSignal): Promise<unknown> {
  const { url, headers } = settings.provider === "anthropic"
    ? anthropicRoute(settings, "/models")
    : { url: endpoint(settings.baseUrl, "/models"), headers: bearer(settings) };
  // A redirect would carry the key elsewhere.
  const response = await fetch(url, { headers, signal, redirect: "manual" });
  const body = response.body && await readAll(response.body, MAX_MODEL_LIST_BYTES, "the list");
  if (!response.ok || !body) throw new Error(`status ${response.status}`);
  return tryParseJson(new TextDecoder().decode(body));
}
