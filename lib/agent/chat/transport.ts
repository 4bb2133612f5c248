// What both SDKs send through. They read keys, accounts and headers from the environment on their own; none of that
// may reach a server that it was not named for, so the headers are chosen here.
import { messageOf } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import { ChatError, serverError } from "./chat_error.ts";

const PASSED_ON = ["accept", "content-type", "anthropic-version", "user-agent"];

export interface Transport {
  fetch: typeof fetch;
  /** Waits for an SDK call. A failure keeps the server's own words, which the SDKs lose unless the body has their shape. */
  explain<Result>(call: Promise<Result>): Promise<Result>;
}

/** Serves one request. */
export function transport(authentication: Record<string, string>): Transport {
  let failure: ChatError | undefined;
  return {
    async fetch(url, init): Promise<Response> {
      const offered = [...new Headers(init?.headers)].filter(([name]) => PASSED_ON.includes(name));
      const headers = { ...Object.fromEntries(offered), ...authentication };
      try {
        // A redirect would carry the key and the conversation elsewhere.
        const response = await fetch(url, { ...init, headers, redirect: "manual" });
        if (response.ok) return response;
        const body = await response.text();
        const moved = response.headers.get("location");
        failure = serverError(moved ? `moved to ${moved}; correct baseUrl` : body, response.status, response.headers);
      } catch (error) {
        const cause = messageOf((error as Error).cause ?? error).split(": ").at(-1);
        failure = new ChatError(
          "unreachable",
          `cannot reach the model server at ${new URL(String(url)).origin}: ${cause}`,
        );
      }
      throw failure;
    },
    explain: (call) => call.catch((error) => Promise.reject(failure ?? error)),
  };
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
