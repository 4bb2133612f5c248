// Sorts the many ways in which servers fail by what the loop should do next.
import { UserError } from "../../base/errors.ts";
import { isObject, tryParseJson } from "../../base/json.ts";
import { retryAfter } from "../../base/retry.ts";
import { formatDuration } from "../../config/duration.ts";
import { plainLine } from "../../text/plain.ts";

export type FailureKind = "transient" | "unreachable" | "overflow" | "refused";

export class ChatError extends UserError {
  override name = "ChatError";
  /** How long the server asked us to wait, in milliseconds. */
  retryAfter?: number;
  /** The context size that an overflow message named. */
  contextWindow?: number;

  constructor(readonly kind: FailureKind, message: string) {
    super(message);
  }
}

const OVERFLOW = new RegExp(
  [
    "exceed_context_size_error",
    "exceeds the (available )?context (size|window)",
    "context_length_exceeded",
    "maximum context length",
    "(does not fit in|greater than the|longer than the) context length",
    "prompt (is )?too long",
    "request_too_large",
  ].join("|"),
  "i",
);
const WINDOW_SIZE = /"n_ctx": ?(\d+)|maximum context length is (\d+)|> (\d+) maximum/;
const LASTING = /insufficient_quota|invalid_request_error|authentication_error|permission_error|not_found_error/;

const REMEDIES: Record<number, string> = {
  401: "Check the key: apiKeyEnv names the variable that holds it",
  403: "Check that the key may use this model",
  404: "Check the model's name and baseUrl, which for OpenAI-compatible servers ends in /v1",
};

/** `body` is an error response's text, or an error found inside a 200 response, which has no `status`. */
export function serverError(body: string, status?: number, headers?: Headers): ChatError {
  const said = plainLine(innerMessage(tryParseJson(body)) ?? body, 400) || "no reason given";
  if (OVERFLOW.test(body)) {
    const error = new ChatError("overflow", `the conversation does not fit the model's context: ${said}`);
    error.contextWindow = Number(WINDOW_SIZE.exec(body)?.slice(1).find(Boolean)) || undefined;
    return error;
  }
  const mayPass = status === undefined || status === 408 || status === 429 || status >= 500;
  const remedy = status && REMEDIES[status] ? `. ${REMEDIES[status]}` : "";
  const error = new ChatError(
    mayPass && !LASTING.test(body) ? "transient" : "refused",
    `the model server ${status ? `answered ${status}` : "reported an error"}: ${said}${remedy}`,
  );
  error.retryAfter = headers && retryAfter(headers);
  return error;
}

export function brokenStream(): ChatError {
  return new ChatError("transient", "the model's reply stopped before its end");
}

export function endlessReply(): ChatError {
  return new ChatError("refused", "the model's reply does not end; set a token limit under request: in the agent file");
}

export function silentModel(timeout: number): ChatError {
  return new ChatError(
    "refused",
    `the model was silent for ${formatDuration(timeout)}; if it is just slow, raise timeout`,
  );
}

function innerMessage(value: unknown): string | undefined {
  if (typeof value === "string") return value;
  return isObject(value) ? innerMessage(value.error ?? value.message ?? value.detail) : undefined;
}
