// One JSON request to a decision server, with retries, and errors that give the server's own complaint.
import { UserError } from "../base/errors.ts";
import { fetchFailure } from "../base/fetch_failure.ts";
import { isObject, type JsonObject, tryParseJson } from "../base/json.ts";
import { MAX_DECIDER_REPLY_BYTES } from "../base/limits.ts";
import { retry, retryAfter } from "../base/retry.ts";
import { plainLine } from "../text/plain.ts";
import { StateTooLong } from "./fit.ts";

export interface Server {
  baseUrl: string;
  model: string;
  apiKey?: string;
  /** Merged into each request; `null` removes a key. */
  request?: JsonObject;
  /** No wait for a retry is longer than this many milliseconds. */
  patience: number;
}

export class ServerError extends UserError {
  constructor(message: string, readonly status: number, readonly retryAfter?: number) {
    super(message);
  }
}

const ATTEMPTS = 3;
const FIRST_WAIT = 400;
const CONNECTION_LOST = 0;
const TOO_LONG =
  /max_tokens_exceeded|context[_ ](length|size|window|tokens)|too (long|large|many tokens)|never truncated/i;
/** With any other status, or in "took too long", those words speak of time or load, and cutting would lose text. */
const TOO_LONG_STATUSES = [200, 400, 422, 500];
const ABOUT_TIME = /\b(took|takes|taking|waited) too long/i;

export function post(server: Server, route: string, body: JsonObject, signal: AbortSignal): Promise<JsonObject> {
  const fields = Object.entries({ ...body, ...server.request }).filter(([, value]) => value !== null);
  const json = JSON.stringify(Object.fromEntries(fields));
  return retry(() => attempt(server, `${server.baseUrl}/${route}`, json, signal), signal, {
    attempts: ATTEMPTS,
    firstWait: FIRST_WAIT,
    longestWait: server.patience - 1,
    passing: (error) => error instanceof ServerError && isPassing(error.status) ? error : undefined,
  });
}

function isPassing(status: number): boolean {
  return status === CONNECTION_LOST || status === 408 || status === 429 || (status >= 500 && status !== 501);
}

async function attempt({ apiKey }: Server, url: string, body: string, signal: AbortSignal): Promise<JsonObject> {
  const shown = (text: string): string => plainLine(apiKey ? text.replaceAll(apiKey, "[key]") : text, 300);
  const headers = { "content-type": "application/json", ...apiKey && { authorization: `Bearer ${apiKey}` } };
  let response: Response;
  let text: string;
  try {
    // A redirect would take the text, and perhaps the key, to a server that nobody named.
    response = await fetch(url, { method: "POST", headers, body, signal, redirect: "manual" });
    text = await replyText(response, url);
  } catch (error) {
    if (error instanceof UserError) throw error;
    const cause = fetchFailure(error);
    if (/refused/i.test(cause)) throw new UserError(`nothing listens at ${url}; start the server, or mend baseUrl`);
    throw new ServerError(`cannot reach ${url}: ${shown(cause)}`, CONNECTION_LOST);
  }
  const reply = tryParseJson(text);
  if (response.ok && isObject(reply) && !reply.error) return reply;
  if (response.ok && !isObject(reply)) throw new UserError(`${url} did not answer with a JSON object: ${shown(text)}`);

  const { status } = response;
  const wait = retryAfter(response.headers);
  const complaint = complaintOf(reply) ?? text;
  const message = `${url} answered ${status}: ${shown(complaint) || "no reason given"}${advice(status, wait)}`;
  throw findsTooLong(status, complaint) ? new StateTooLong(message) : new ServerError(message, status, wait);
}

function findsTooLong(status: number, complaint: string): boolean {
  return status === 413 ||
    (TOO_LONG_STATUSES.includes(status) && TOO_LONG.test(complaint) && !ABOUT_TIME.test(complaint));
}

async function replyText(response: Response, url: string): Promise<string> {
  const decoder = new TextDecoder();
  let text = "";
  for await (const chunk of response.body ?? []) {
    text += decoder.decode(chunk, { stream: true });
    if (text.length > MAX_DECIDER_REPLY_BYTES) {
      throw new UserError(`${url} answered with more than ${MAX_DECIDER_REPLY_BYTES} bytes`);
    }
  }
  return text + decoder.decode();
}

/** The message in any of the known error envelopes. It skips `input`, in which a server echoes the request. */
function complaintOf(value: unknown, depth: number = 0): string | undefined {
  if (typeof value === "string") return value;
  if (depth > 4) return undefined;
  if (Array.isArray(value)) return value.slice(0, 3).map((item) => complaintOf(item, depth + 1)).join("; ");
  if (!isObject(value)) return undefined;
  const message = complaintOf(value.error ?? value.detail ?? value.message ?? value.msg, depth + 1);
  const label = Array.isArray(value.loc) ? value.loc.join(".") : value.error_type ?? value.code;
  const labels = [label, value.param].filter((part) => typeof part === "string").map((part) => `(${part})`);
  return [message, ...labels].filter(Boolean).join(" ") || undefined;
}

function advice(status: number, wait: number | undefined): string {
  if (status === 401 || status === 403) return "; check apiKeyEnv in the decider file, and the variable that it names";
  if (status === 404 || status === 501) return "; check provider, model and baseUrl (which ends in /v1)";
  if (status >= 300 && status < 400) return "; redirects are not followed, so give the final address as baseUrl";
  return wait ? `; it asks for a wait of ${Math.ceil(wait / 1000)}s` : "";
}
