import { expandHeaders } from "../../base/expand_variables.ts";
import { fetchFailure } from "../../base/fetch_failure.ts";
import { MAX_HOOK_REPLY_BYTES } from "../../base/limits.ts";
import { readAll } from "../../base/streams.ts";
import type { HookOfType } from "../../config/hook_config.ts";
import { decodeText } from "../../text/decode.ts";
import type { HookEvent } from "./events.ts";
import type { HandlerOutput } from "./handler.ts";

export async function runHttpHook(
  hook: HookOfType<"http">,
  event: HookEvent,
  signal: AbortSignal,
): Promise<HandlerOutput> {
  const headers = expandHeaders(hook.headers);
  headers.set("content-type", "application/json");
  // A redirect is not followed: the event and the headers are for the server that the file names.
  const response = await fetch(hook.url, {
    method: "POST",
    headers,
    body: JSON.stringify(event),
    redirect: "manual",
    signal,
  }).catch((error) => Promise.reject(new Error(fetchFailure(error))));
  if (!response.ok) {
    await response.body?.cancel();
    throw new Error(`status ${response.status}`);
  }
  return { text: response.body ? decodeText(await readAll(response.body, MAX_HOOK_REPLY_BYTES, "the reply")) : "" };
}
