// A server over stdio. It runs as a process tree, since behind npx or a script the first process is not the server.
import { messageOf, UserError } from "../base/errors.ts";
import { settlesWithin } from "../base/with_deadline.ts";
import { ProcessTree } from "../os/process_tree.ts";
import type { Ending, Link, LinkOptions } from "./link.ts";
import { rawLines } from "./messages.ts";

const EXIT_GRACE_MS = 300;
const KEPT_STDERR_LENGTH = 1000;

export class ProcessLink implements Link {
  readonly ended: Promise<Ending>;
  readonly #tree: ProcessTree;
  readonly #input: WritableStreamDefaultWriter<Uint8Array>;
  #stderr = "";
  #fault?: string;
  #lines = 0;
  #receiving?: void | Promise<void>;

  constructor(command: string, args: string[], options: LinkOptions) {
    try {
      this.#tree = new ProcessTree(command, args, options.spawn ?? {});
    } catch (error) {
      throw new UserError(`cannot start ${command}: ${messageOf(error)}`);
    }
    this.#input = this.#tree.child.stdin.getWriter();
    this.ended = this.#end(Promise.allSettled([this.#readLines(options), this.#readStderr(options)]));
  }

  send(line: Uint8Array): Promise<void> {
    // Where the pipe is broken, the server's exit follows and says more.
    return this.#input.write(line).catch(() => this.close());
  }

  finish(): void {
    this.#input.close().catch(() => {});
  }

  async close(): Promise<void> {
    this.finish();
    await settlesWithin(this.#tree.child.status, EXIT_GRACE_MS);
    await this.#tree.kill();
  }

  async #end(drained: Promise<unknown>): Promise<Ending> {
    const { code } = await this.#tree.child.status;
    await this.#tree.kill();
    // A stray may hold the pipes open for ever, but a slow reader must still get every line.
    for (let before = -1; before < this.#lines;) {
      before = this.#lines;
      await this.#receiving;
      if (await settlesWithin(drained, EXIT_GRACE_MS)) break;
    }
    const lastWords = this.#stderr.trim().split("\n").at(-1);
    return { code, reason: this.#fault ?? `the server exited with code ${code}${lastWords ? `: ${lastWords}` : ""}` };
  }

  async #readLines({ receive, limit }: LinkOptions): Promise<void> {
    try {
      for await (const line of rawLines(this.#tree.child.stdout, limit)) {
        this.#lines++;
        await (this.#receiving = receive(line));
      }
    } catch (error) {
      this.#fault = `the server was stopped: ${messageOf(error)}`;
      await this.#tree.kill();
    }
  }

  async #readStderr({ onStderr }: LinkOptions): Promise<void> {
    const decoder = new TextDecoder();
    for await (const bytes of this.#tree.child.stderr) {
      onStderr?.(bytes);
      this.#stderr = (this.#stderr + decoder.decode(bytes, { stream: true })).slice(-KEPT_STDERR_LENGTH);
    }
  }
}
