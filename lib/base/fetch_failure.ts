import { messageOf } from "./errors.ts";

/** Why a request failed, without the URL that the platform quotes: its path or query may hold a secret. */
export function fetchFailure(error: unknown): string {
  const cause = error instanceof Error && error.cause ? error.cause : error;
  return messageOf(cause).replace(/^error sending request.*? for (url \(\S+\)|\S+( \(\S+\))?): /, "")
    .replace(/https?:\/\/\S+/g, "the server");
}
