// The client's own stdio transport signals only the process that it started, which behind npx or a script is not the
// server, and shares the terminal's Ctrl-C with it. This one runs the server as a process tree.
import {
  deserializeMessage,
  type JSONRPCMessage,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import { MAX_MCP_MESSAGE_LENGTH, sizeText } from "../base/limits.ts";
import { ProcessTree, type SpawnOptions } from "../os/process_tree.ts";
import { settlesWithin } from "../base/with_deadline.ts";
import { decodeStream } from "../text/decode.ts";
import { splitLines } from "../text/lines.ts";

const EXIT_GRACE_MS = 300;

export class ProcessTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why the server is gone, once it is. */
  ending?: string;
  readonly #spawn: () => ProcessTree;
  #tree?: ProcessTree;
  #input?: WritableStreamDefaultWriter<Uint8Array>;
  #stderr = "";

  constructor(command: string, args: string[], options: SpawnOptions) {
    this.#spawn = () => new ProcessTree(command, args, options);
  }

  // deno-lint-ignore require-await
  async start(): Promise<void> {
    const tree = this.#tree = this.#spawn();
    this.#input = tree.child.stdin.getWriter();
    const drained = Promise.allSettled([this.#readMessages(tree), this.#readStderr(tree)]);
    tree.child.status.then(async ({ code }) => {
      await tree.kill();
      await settlesWithin(drained, EXIT_GRACE_MS);
      const lastWords = this.#stderr.trim().split("\n").at(-1);
      this.ending ??= `the server exited with code ${code}${lastWords ? `: ${lastWords}` : ""}`;
      this.onclose?.();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    // Where the pipe is broken, the server's exit follows and says more.
    await this.#input?.write(new TextEncoder().encode(serializeMessage(message))).catch(() => this.close());
  }

  async close(): Promise<void> {
    if (!this.#tree) return;
    this.#input?.close().catch(() => {});
    await settlesWithin(this.#tree.child.status, EXIT_GRACE_MS);
    await this.#tree.kill();
  }

  async #readMessages(tree: ProcessTree): Promise<void> {
    for await (const { text, tooLong } of splitLines(decodeStream(tree.child.stdout), MAX_MCP_MESSAGE_LENGTH)) {
      if (tooLong) {
        this.ending = `the server sent a message larger than ${sizeText(MAX_MCP_MESSAGE_LENGTH)}`;
        return await tree.kill();
      }
      try {
        this.onmessage?.(deserializeMessage(text));
      } catch { /* Many servers log to standard output. */ }
    }
  }

  async #readStderr(tree: ProcessTree): Promise<void> {
    for await (const text of decodeStream(tree.child.stderr)) this.#stderr = (this.#stderr + text).slice(-1000);
  }
}
