// Sorts the many ways in which servers fail by what the loop should do next.
import { UserError } from "../../base/errors.ts";
import { isObject, tryParseJson } from "../../base/json.ts";
import { retryAfter } from "../../base/retry.ts";
import { formatDuration } from "../../config/duration.ts";
import { plainLine } from "../../text/plain.ts";

/** The server has `refused` a request; the model, or a filter on its reply, has `declined` to answer. */
export type FailureKind = "transient" | "unreachable" | "overflow" | "refused" | "declined";

export class ChatError extends UserError {
  override name = "ChatError";
  /** How long the server asked us to wait, in milliseconds. */
  retryAfter?: number;
  /** The context size that an overflow message named. */
  contextWindow?: number;
  /** All that the server said, where it may have found fault with the request. Never shown. */
  body = "";

  constructor(readonly kind: FailureKind, message: string) {
    super(message);
  }
}

const OVERFLOWS = [
  /context[_ ](length|window)[_ ]exceeded|exceeds the context window/i, // OpenAI, LiteLLM
  /maximum context length|maximum allowed input length/i, // vLLM, OpenRouter, DeepSeek, Mistral
  /prompt (is )?too long|request_too_large/i, // Anthropic, Ollama, Z.ai
  /exceed_context_size_error|exceeds the (available )?context (size|window)/i, // llama.cpp
  /(does not fit in|greater than the|longer than the)( model's)? context length/i, // LM Studio, Ollama, Together
  /input token count.{0,30} exceeds the maximum/i, // Gemini
  /maximum prompt length/i, // xAI
  /exceeded model token limit/i, // Kimi
  /input is too long for requested model/i, // Bedrock
  /reduce the length of the messages/i, // Groq, Cerebras
  /range of input length should be/i, // Qwen
  /context window exceeds limit/i, // MiniMax
];
const WINDOW_SIZES = [
  /"n_ctx": ?(\d+)/,
  /maximum (?:context|prompt) length is (\d+)/,
  /> (\d+) maximum/,
  /(?:tokens allowed|model's context length|model token limit:) \(?(\d+)/,
];
const LASTING = /insufficient_quota|invalid_prompt|(invalid_request|authentication|permission|not_found|billing)_error/;

const REMEDIES: Record<number, string> = {
  401: "Check the key: apiKeyEnv names the variable that holds it",
  403: "Check that the key may use this model",
  404: "Check the model's name and baseUrl, which for OpenAI-compatible servers ends in /v1",
};

/** `body` is an error response's text, or an error found inside a 200 response, which has no `status`. */
export function serverError(body: string, status?: number, headers?: Headers): ChatError {
  const line = plainLine(innerMessage(tryParseJson(body)) ?? body, 400);
  // A word that is cut may be the key, which is masked only where it is whole.
  const said = line.replace(/[\w.~+/=-]+…$/, "…") || "no reason given";
  if (OVERFLOWS.some((pattern) => pattern.test(body))) {
    const error = new ChatError("overflow", `the conversation does not fit the model's context: ${said}`);
    error.contextWindow = WINDOW_SIZES.map((pattern) => Number(pattern.exec(body)?.[1])).find(Boolean);
    return error;
  }
  const mayPass = status === undefined || status === 408 || status === 429 || status >= 500;
  const remedy = status && REMEDIES[status] ? `. ${REMEDIES[status]}` : "";
  const error = new ChatError(
    mayPass && !LASTING.test(body) ? "transient" : "refused",
    `the model server ${status ? `answered ${status}` : "reported an error"}: ${said}${remedy}`,
  );
  // A busy server or a gateway's error page says nothing about the request, whatever words it holds.
  const isOutage = status === 408 || status === 429 || (status ?? 0) >= 502 || /^\s*</.test(body);
  if (!isOutage) error.body = body;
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
  // Gemini puts its error in a list.
  if (Array.isArray(value)) return innerMessage(value[0]);
  return isObject(value) ? innerMessage(value.error ?? value.message ?? value.detail) : undefined;
}
