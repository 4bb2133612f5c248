// A server over streamable HTTP, made to look like one over stdio: sessions, streams and headers stay in here.
import { UserError } from "../base/errors.ts";
import { fetchFailure } from "../base/fetch_failure.ts";
import { isObject, type JsonObject } from "../base/json.ts";
import { sleep } from "../base/sleep.ts";
import { settlesWithin } from "../base/with_deadline.ts";
import type { McpServerConfig } from "../config/mcp_config.ts";
import { plainLine } from "../text/plain.ts";
import { type Cursor, HttpEndpoint, HttpRefusal } from "./http_endpoint.ts";
import { mirroredHeaders, versionOf } from "./http_headers.ts";
import type { Ending, Link, LinkOptions } from "./link.ts";
import {
  cancelledBy,
  INTERNAL_ERROR,
  isRequest,
  isResponse,
  keyOf,
  lineOf,
  messagesIn,
  objectsIn,
} from "./messages.ts";
import { withoutSecrets } from "./secrets.ts";

const INITIALIZED = { jsonrpc: "2.0", method: "notifications/initialized" };
const TOOLS_CHANGED = { jsonrpc: "2.0", method: "notifications/tools/list_changed" };
const ACCEPT_MS = 10_000;
const FAREWELL_MS = 1000;
const RECONNECT_MS = 1000;
const MAX_FAILED_RECONNECTS = 3;

/** One line on its way, until each request in it has its answer. */
interface Exchange {
  line: Uint8Array;
  messages: JsonObject[];
  unanswered: Map<string, JsonObject>;
  stop: AbortController;
  receive: LinkOptions["receive"];
}

export class HttpLink implements Link {
  readonly #server: McpServerConfig;
  readonly #options: LinkOptions;
  readonly #endpoint: HttpEndpoint;
  readonly #end = Promise.withResolvers<Ending>();
  readonly ended: Promise<Ending> = this.#end.promise;
  readonly #exchanges = new Map<Exchange, Promise<void>>();
  readonly #inputSchemas = new Map<unknown, unknown>();
  #listening = new AbortController();
  /** What later messages must not overtake. */
  #preceding: Promise<unknown> = Promise.resolve();
  #renewal?: Promise<void>;
  #sessionId?: string;
  #handshake?: { line: Uint8Array; result: JsonObject };

  constructor(server: McpServerConfig, options: LinkOptions) {
    this.#server = server;
    this.#options = options;
    this.#endpoint = new HttpEndpoint(server, options.limit);
  }

  send(line: Uint8Array): Promise<void> {
    const exchange = exchangeOf(line, this.#options.receive);
    const { messages } = exchange;
    if (messages.length === 0 || messages.some((message) => this.#cancelsByClosing(message))) return Promise.resolve();
    // The server may need an answer before it can give its own.
    const turn = messages.every(isResponse) ? Promise.resolve() : this.#preceding;
    const done = turn.then(() => this.#deliver(exchange)).catch((error) => this.#fail(exchange, error));
    this.#exchanges.set(exchange, done.finally(() => this.#exchanges.delete(exchange)));
    if (messages.some(isHandshake)) this.#preceding = done;
    else if (!messages.some((message) => "id" in message)) this.#preceding = settlesWithin(done, ACCEPT_MS);
    return Promise.resolve();
  }

  finish(): void {
    Promise.all(this.#exchanges.values()).then(() => this.close());
  }

  async close(): Promise<void> {
    this.#listening.abort();
    for (const { stop } of this.#exchanges.keys()) stop.abort();
    if (this.#sessionId) {
      const farewell = new AbortController();
      const sent = this.#endpoint.request("DELETE", this.#sessionHeaders(), farewell.signal);
      this.#sessionId = undefined;
      await settlesWithin(sent.then(({ body }) => body?.cancel()), FAREWELL_MS);
      farewell.abort();
    }
    this.#end.resolve({ code: 0, reason: "the connection was closed" });
  }

  /** Closes the stream of a request that is called off. In the newer era, that is all the notice that it gets. */
  #cancelsByClosing(message: JsonObject): boolean {
    const key = cancelledBy(message);
    if (key === undefined) return false;
    for (const { unanswered, stop } of this.#exchanges.keys()) {
      if (unanswered.delete(key) && unanswered.size === 0) stop.abort();
    }
    return versionOf(message) !== undefined || !this.#handshake;
  }

  /** A server that has forgotten the session has not acted on the message, so it is safe to send it again. */
  async #deliver(exchange: Exchange): Promise<void> {
    await this.#renewal;
    const sessionId = this.#sessionId;
    const response = await this.#post(exchange).catch(async (error) => {
      if (!sessionId || !(error instanceof HttpRefusal && error.isUnknownSession)) throw error;
      if (sessionId === this.#sessionId) this.#renewal ??= this.#renew().finally(() => this.#renewal = undefined);
      await this.#renewal;
      return this.#post(exchange);
    });
    await this.#awaitAnswers(exchange, response);
  }

  async #renew(): Promise<void> {
    if (!this.#handshake) return;
    for (const line of [this.#handshake.line, lineOf(INITIALIZED)]) {
      const exchange = exchangeOf(line, () => {});
      const done = this.#post(exchange).then((response) => this.#awaitAnswers(exchange, response));
      if (!await settlesWithin(done, ACCEPT_MS)) exchange.stop.abort(new UserError("no new session within 10s"));
      await done;
    }
    // It may be a newer version of the server.
    const { capabilities } = this.#handshake.result;
    const mayChange = isObject(capabilities) && isObject(capabilities.tools) && capabilities.tools.listChanged;
    if (mayChange) await this.#options.receive(lineOf(TOOLS_CHANGED));
  }

  async #post({ line, messages: [first], stop }: Exchange): Promise<Response> {
    const headers = isHandshake(first)
      ? []
      : [...this.#sessionHeaders(), ...mirroredHeaders(first, this.#inputSchemas)];
    const response = await this.#endpoint.request("POST", headers, stop.signal, line);
    if (isHandshake(first)) this.#sessionId = response.headers.get("mcp-session-id") ?? undefined;
    if (first.method === INITIALIZED.method) this.#listen();
    return response;
  }

  async #awaitAnswers(exchange: Exchange, response: Response): Promise<void> {
    if (exchange.unanswered.size === 0) return await response.body?.cancel();
    const cursor: Cursor = {};
    const take = async (text: string): Promise<boolean> => {
      await this.#take(text, exchange);
      return exchange.unanswered.size === 0;
    };
    try {
      for await (const text of this.#endpoint.messagesOf(response, cursor)) if (await take(text)) return;
    } catch (error) {
      if (!cursor.lastEventId) throw error;
    }
    if (!cursor.lastEventId) throw new UserError("the reply holds no answer of an MCP server; check the URL");
    await sleep(cursor.retryMs ?? RECONNECT_MS, exchange.stop.signal);
    await this.#follow(cursor, take, exchange.stop.signal);
  }

  /** Opens the stream for what the server says unasked. It need not offer one. */
  #listen(): void {
    this.#listening.abort();
    this.#listening = new AbortController();
    this.#follow({}, (text) => this.#take(text).then(() => false), this.#listening.signal).catch(() => {});
  }

  /** Reads a stream from `cursor` on, across broken connections, until `take` has had enough. */
  async #follow(cursor: Cursor, take: (text: string) => Promise<boolean>, signal: AbortSignal): Promise<void> {
    for (let failures = 0;; await sleep(cursor.retryMs ?? RECONNECT_MS, signal)) {
      try {
        const headers = this.#sessionHeaders().concat([["last-event-id", cursor.lastEventId]]);
        const response = await this.#endpoint.request("GET", headers, signal);
        failures = 0;
        for await (const text of this.#endpoint.messagesOf(response, cursor)) if (await take(text)) return;
      } catch (error) {
        if (++failures >= MAX_FAILED_RECONNECTS || (error instanceof HttpRefusal && error.status < 500)) throw error;
      }
    }
  }

  async #take(text: string, exchange?: Exchange): Promise<void> {
    const line = lineOfText(text);
    const messages = messagesIn(line);
    for (const { id, result } of messages.filter(isResponse)) {
      const request = exchange?.unanswered.get(keyOf(id));
      exchange?.unanswered.delete(keyOf(id));
      if (!request || !isObject(result)) continue;
      if (isHandshake(request)) this.#handshake = { line: exchange!.line, result };
      for (const { name, inputSchema } of objectsIn(result.tools)) this.#inputSchemas.set(name, inputSchema);
    }
    if (messages.length > 0) await (exchange ?? this.#options).receive(line);
  }

  /** Every request gets an answer: the server's own error if it gave one, or else the cause in words. */
  async #fail(exchange: Exchange, error: unknown): Promise<void> {
    const { unanswered, stop, receive } = exchange;
    if (stop.signal.aborted) return;
    if (error instanceof HttpRefusal && !error.isAboutCredentials) {
      const isAnswer = messagesIn(lineOfText(error.body)).some(({ id }) => unanswered.has(keyOf(id)));
      if (isAnswer) return await this.#take(error.body, exchange);
    }
    const message = plainLine(withoutSecrets(fetchFailure(error), this.#server), 300);
    if (unanswered.size === 0) this.#options.note?.(`a message did not reach the server: ${message}`);
    for (const { id } of unanswered.values()) {
      await receive(lineOf({ jsonrpc: "2.0", id, error: { code: INTERNAL_ERROR, message } }));
    }
  }

  #sessionHeaders(): [string, string | undefined][] {
    return [["mcp-session-id", this.#sessionId], [
      "mcp-protocol-version",
      this.#handshake?.result.protocolVersion?.toString(),
    ]];
  }
}

function exchangeOf(line: Uint8Array, receive: LinkOptions["receive"]): Exchange {
  const messages = messagesIn(line);
  const unanswered = new Map(messages.filter(isRequest).map((request) => [keyOf(request.id), request]));
  return { line, messages, unanswered, receive, stop: new AbortController() };
}

function isHandshake({ method }: JsonObject): boolean {
  return method === "initialize";
}

/** In JSON, a line break can only be spacing. */
function lineOfText(text: string): Uint8Array {
  return new TextEncoder().encode(`${text.trim().replace(/[\r\n]/g, " ")}\n`);
}
