// The way to a server, a process or a URL alike. It carries lines as they are, which the official transports do not:
// they round large ids and drop a message with a field that they do not know.
import type { McpServerConfig } from "../config/mcp_config.ts";
import type { SpawnOptions } from "../os/process_tree.ts";
import { HttpLink } from "./http_link.ts";
import { ProcessLink } from "./process_link.ts";

export interface Link {
  /** Never rejects: a request that cannot be delivered gets an error as its answer, or the link ends. */
  send(line: Uint8Array): Promise<void>;
  /** Says that nothing more will be sent, while answers may still come. */
  finish(): void;
  close(): Promise<void>;
  /** Settles once the last line was received. */
  readonly ended: Promise<Ending>;
}

export interface Ending {
  code: number;
  reason: string;
}

export interface LinkOptions {
  /** The next line is not read before this settles. */
  receive(line: Uint8Array): void | Promise<void>;
  /** The most bytes in one line. */
  limit: number;
  onStderr?(bytes: Uint8Array): void;
  /** A fault that no request can be told of. */
  note?(message: string): void;
  spawn?: SpawnOptions;
}

/** Throws where the command cannot start, or a header is bad. */
export function openLink(server: McpServerConfig, options: LinkOptions): Link {
  return server.url ? new HttpLink(server, options) : new ProcessLink(server.command!, server.args ?? [], options);
}
