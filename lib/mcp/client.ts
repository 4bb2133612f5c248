// Talks to an MCP server through the official client. That is heavy, so load this file only where it is needed.
import {
  type CallToolResult,
  Client,
  type JSONRPCMessage,
  type RequestOptions,
  type Transport,
} from "@modelcontextprotocol/client";
import { messageOf, UserError } from "../base/errors.ts";
import { isObject, type JsonObject } from "../base/json.ts";
import { MAX_MCP_MESSAGE_BYTES, MAX_MCP_PAGES } from "../base/limits.ts";
import { VERSION } from "../base/version.ts";
import { withDeadline } from "../base/with_deadline.ts";
import { formatDuration } from "../config/duration.ts";
import type { McpServerConfig } from "../config/mcp_config.ts";
import { z } from "../config/schema.ts";
import type { SpawnOptions } from "../os/process_tree.ts";
import { plainLine } from "../text/plain.ts";
import { type Link, openLink } from "./link.ts";
import { lineOf, messagesIn } from "./messages.ts";
import { withoutSecrets } from "./secrets.ts";

// The user waits for a silent server before the first prompt.
const CONNECT_MS = 20_000;
const CALL_MS = 60_000;

const LISTS = ["tools", "prompts"] as const;
const ENTRIES = "mm/entries";

/** Its methods reject with a UserError of one plain line that holds no secret, or when their signal fires. */
export class McpClient {
  /** Whether the server has said that its tools changed since they were last listed. */
  toolsChanged = false;
  readonly #server: McpServerConfig;
  #client!: Client;
  #transport?: LinkTransport;

  static async connect(server: McpServerConfig, spawn: SpawnOptions, signal: AbortSignal): Promise<McpClient> {
    const client = new McpClient(server);
    try {
      // Nearly every server knows the old handshake, while some of those stay silent when probed for the new one.
      await client.#ask(
        CONNECT_MS,
        signal,
        (options) =>
          client.#shakeHands("legacy", spawn, options).catch(async (error) => {
            if (client.#transport?.ending) throw error;
            await client.close();
            await client.#shakeHands("auto", spawn, options).catch(() => Promise.reject(error));
          }),
      );
      return client;
    } catch (error) {
      await client.close();
      throw error;
    }
  }

  private constructor(server: McpServerConfig) {
    this.#server = server;
  }

  get instructions(): string {
    return this.#client.getInstructions() ?? "";
  }

  /** The entries as they came, malformed ones too. */
  async list(kind: typeof LISTS[number], signal: AbortSignal): Promise<unknown[]> {
    const method = `${kind}/list`;
    if (!this.#client.getServerCapabilities()?.[kind]) return [];
    if (kind === "tools") this.toolsChanged = false;
    return await this.#ask(CONNECT_MS, signal, async (options) => {
      const pages: unknown[][] = [];
      for (let params = {}; pages.length < MAX_MCP_PAGES;) {
        const page = await this.#client.request({ method, params }, z.looseObject({}), options);
        if (!Array.isArray(page[ENTRIES])) throw new UserError(`the answer to ${method} holds no list of ${kind}`);
        pages.push(page[ENTRIES]);
        if (typeof page.nextCursor !== "string") return pages.flat();
        params = { cursor: page.nextCursor };
      }
      throw new UserError(`the list of ${kind} is longer than the limit of ${MAX_MCP_PAGES} pages`);
    }).finally(() => this.toolsChanged ||= signal.aborted);
  }

  callTool(name: string, input: JsonObject, signal: AbortSignal): Promise<CallToolResult> {
    return this.#ask(CALL_MS, signal, (options) => this.#client.callTool({ name, arguments: input }, options));
  }

  getPrompt(name: string, signal: AbortSignal): Promise<JsonObject> {
    return this.#ask(CONNECT_MS, signal, (options) => this.#client.getPrompt({ name }, options));
  }

  async close(): Promise<void> {
    await this.#transport?.close();
  }

  async #shakeHands(mode: "legacy" | "auto", spawn: SpawnOptions, options: RequestOptions): Promise<void> {
    options.signal?.throwIfAborted();
    const client = this.#client = new Client({ name: "mm", version: VERSION }, { versionNegotiation: { mode } });
    client.setNotificationHandler("notifications/tools/list_changed", () => void (this.toolsChanged = true));
    await client.connect(this.#transport = new LinkTransport(this.#server, spawn), options);
    if (client.getProtocolEra() === "modern" && client.getServerCapabilities()?.tools?.listChanged) {
      // Without the subscription, the tools still work.
      client.listen({ toolsListChanged: true }).catch(() => {});
    }
  }

  async #ask<Answer>(
    defaultMs: number,
    signal: AbortSignal,
    work: (options: RequestOptions) => Promise<Answer>,
  ): Promise<Answer> {
    const timeout = this.#server.timeout ?? defaultMs;
    const done = await withDeadline(timeout, signal, async (signal) => ({
      answer: await work({ signal, timeout: 2 * timeout }),
    })).catch((error) => {
      signal.throwIfAborted();
      throw new UserError(plainLine(withoutSecrets(this.#transport?.ending ?? messageOf(error), this.#server), 300));
    });
    if (done) return done.answer;
    throw new UserError(`no answer within ${formatDuration(timeout)}; raise its timeout if it is just slow`);
  }
}

class LinkTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why the server is gone, if it left by itself. */
  ending?: string;
  readonly #link: Link;
  #closing = false;

  constructor(server: McpServerConfig, spawn: SpawnOptions) {
    const receive = (line: Uint8Array): void => {
      for (const message of messagesIn(line)) this.onmessage?.(withEntriesAside(message) as JSONRPCMessage);
    };
    this.#link = openLink(server, { receive, spawn, limit: MAX_MCP_MESSAGE_BYTES });
    this.#link.ended.then(({ reason }) => {
      if (!this.#closing) this.ending = reason;
      this.onclose?.();
    });
  }

  async start(): Promise<void> {}

  send(message: JSONRPCMessage): Promise<void> {
    return this.#link.send(lineOf(message));
  }

  close(): Promise<void> {
    this.#closing = true;
    return this.#link.close();
  }
}

/** The official client refuses a whole list for one malformed entry, so the entries pass it under another key. */
function withEntriesAside(message: JsonObject): JsonObject {
  const { result } = message;
  const kind = isObject(result) && LISTS.find((kind) => Array.isArray(result[kind]));
  return kind ? { ...message, result: { ...result, [kind]: [], [ENTRIES]: result[kind] } } : message;
}
