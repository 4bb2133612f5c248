// What both SDKs send through. They read keys, accounts and headers from the environment on their own; none of that
// may reach a server that it was not named for, so the headers are chosen here.
import { fetchFailure } from "../../base/fetch_failure.ts";
import type { JsonObject } from "../../base/json.ts";
import { ChatError, serverError } from "./chat_error.ts";

const PASSED_ON = ["accept", "content-type", "anthropic-version", "user-agent"];
/** The server is there, and may be restarting. */
const HUNG_UP = /connection (closed|reset)|broken pipe/i;

/** Takes a failure through an SDK untouched. Left to itself, an SDK loses any error body that is not of its own shape. */
class Carrier extends Error {
  constructor(readonly failure: ChatError) {
    super("the request failed");
  }
}

export function fetchWith(authentication: Record<string, string>): typeof fetch {
  return async (url, init) => {
    const offered = [...new Headers(init?.headers)].filter(([name]) => PASSED_ON.includes(name));
    const headers = { ...Object.fromEntries(offered), ...authentication };
    // A redirect would carry the key and the conversation elsewhere.
    const response = await fetch(url, { ...init, headers, redirect: "manual" }).catch((error) => {
      const cause = fetchFailure(error);
      const { origin } = new URL(String(url));
      throw new Carrier(
        HUNG_UP.test(cause)
          ? new ChatError("transient", `the model server at ${origin} hung up: ${cause}`)
          : new ChatError("unreachable", `cannot reach the model server at ${origin}: ${cause}`),
      );
    });
    if (response.ok) return response;
    const body = await response.text();
    const moved = response.headers.get("location");
    throw new Carrier(
      serverError(moved ? `moved to ${moved}; correct baseUrl` : body, response.status, response.headers),
    );
  };
}

/** For the rejection of an SDK call that went through `fetchWith`. */
export function rethrowFailure(error: Error): never {
  throw error.cause instanceof Carrier ? error.cause.failure : error;
}

/** Options that stop an SDK from retrying, logging and timing out by itself: the model wrapper does these. */
export const QUIET_SDK = {
  apiKey: "set by the transport",
  maxRetries: 0,
  logLevel: "off",
  timeout: 2 ** 31 - 1,
} as const;

export function withOverrides(body: JsonObject, overrides: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries({ ...body, ...overrides }).filter(([, value]) => value !== null));
}
