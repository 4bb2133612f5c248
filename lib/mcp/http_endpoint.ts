// The one URL of a server: requests to it, the messages in its replies, and what its refusals mean.
import { EventSourceParserStream } from "eventsource-parser/stream";
import { UserError } from "../base/errors.ts";
import { expandHeaders } from "../base/expand_variables.ts";
import { readAll } from "../base/streams.ts";
import type { McpServerConfig } from "../config/mcp_config.ts";

const MAX_REDIRECTS = 5;
const REMEDY = "with --header, or under headers in an agent file; mm does not sign in through OAuth";

/** Where a stream of events can be taken up again. */
export interface Cursor {
  lastEventId?: string;
  retryMs?: number;
}

export class HttpRefusal extends UserError {
  constructor(readonly status: number, readonly body: string, cause: string) {
    super(`HTTP ${status}: ${cause}`);
  }

  /** The specification says 404, but many servers, the reference server among them, say 400. */
  get isUnknownSession(): boolean {
    return this.status === 404 || (this.status === 400 && /session/i.test(this.body));
  }

  get isAboutCredentials(): boolean {
    return this.status === 401 || this.status === 403;
  }
}

export class HttpEndpoint {
  readonly #url: URL;
  readonly #headers: Headers;
  readonly #limit: number;

  constructor({ url, headers }: McpServerConfig, limit: number) {
    this.#url = new URL(url!);
    this.#headers = expandHeaders(headers);
    this.#limit = limit;
  }

  /** Throws an HttpRefusal for any status but success. */
  async request(
    method: "GET" | "POST" | "DELETE",
    extraHeaders: [string, string | undefined][],
    signal: AbortSignal,
    body?: Uint8Array,
  ): Promise<Response> {
    const headers = new Headers(this.#headers);
    headers.set("accept", method === "GET" ? "text/event-stream" : "application/json, text/event-stream");
    if (body) headers.set("content-type", "application/json");
    for (const [name, value] of extraHeaders) if (value !== undefined) headers.set(name, value);
    for (let url = this.#url, redirects = 0;; redirects++) {
      const response = await fetch(url, { method, headers, body: body as BodyInit, signal, redirect: "manual" });
      if (response.ok) return response;
      const text = await this.#text(response);
      const next = safeRedirect(url, response);
      if (next && redirects < MAX_REDIRECTS) url = next;
      else throw new HttpRefusal(response.status, text, this.#cause(response.status, text));
    }
  }

  /** The text of each message in a reply, which is either one document or a stream of events. */
  async *messagesOf(response: Response, cursor: Cursor): AsyncGenerator<string> {
    if (!response.body || !/^text\/event-stream/i.test(response.headers.get("content-type") ?? "")) {
      yield await this.#text(response);
      return;
    }
    const parser = new EventSourceParserStream({ maxBufferSize: this.#limit, onRetry: (ms) => cursor.retryMs = ms });
    for await (const { id, event, data } of response.body.pipeThrough(new TextDecoderStream()).pipeThrough(parser)) {
      if (id) cursor.lastEventId = id;
      if (!event || event === "message") yield data;
    }
  }

  async #text({ body }: Response): Promise<string> {
    return body ? new TextDecoder().decode(await readAll(body, this.#limit, "a message")) : "";
  }

  #cause(status: number, body: string): string {
    if (status === 401 && [...this.#headers].length === 0) {
      return `the server wants credentials. Give a token ${REMEDY}`;
    }
    if (status === 401) return `the server refused the credentials, which may have expired. Give new ones ${REMEDY}`;
    if (status === 403) return `the server forbids this; the token may lack a permission. It says: ${body}`;
    if (status < 400) return "the server redirects to an address that must not get your headers; give that URL instead";
    if (status === 404 || status === 405) {
      return "no server speaks streamable HTTP at this URL, which often ends in /mcp";
    }
    return body;
  }
}

/** Only one that keeps the method, and takes the headers to no other server. */
function safeRedirect(from: URL, { status, headers }: Response): URL | undefined {
  if (status !== 307 && status !== 308) return undefined;
  const to = new URL(headers.get("location") ?? "", from);
  return to.origin === from.origin || to.origin === `https://${from.host}` ? to : undefined;
}
