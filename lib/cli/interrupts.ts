// Turns Ctrl-C and its kin into an AbortSignal for the work in hand, so that it can end its processes first.

const EXIT_CODES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;
type Name = keyof typeof EXIT_CODES;

/** What the `sessionEnd` hooks get once the user has asked to stop. */
const FAREWELL_MS = 2000;

export class Interrupts {
  /** What a shell would report for the signal that stopped the work in hand, if one did. */
  exitCode?: number;
  /** Whether the whole program should end, and not just the work in hand. */
  terminating = false;
  #work = new AbortController();
  #raisedAt = 0;

  constructor() {
    const names: Name[] = Deno.build.os === "windows" ? ["SIGINT"] : ["SIGHUP", "SIGINT", "SIGTERM"];
    for (const name of names) Deno.addSignalListener(name, () => this.raise(name));
  }

  /** The signal for the next piece of work. */
  begin(): AbortSignal {
    if (this.terminating) return this.#work.signal;
    this.exitCode = undefined;
    return (this.#work = new AbortController()).signal;
  }

  /** The signal for winding up. */
  beginFarewell(): AbortSignal {
    const work = this.#work = new AbortController();
    if (this.exitCode !== undefined) setTimeout(() => work.abort(), FAREWELL_MS);
    return work.signal;
  }

  raise(name: Name): void {
    // The work did not stop when it was first told to.
    if (this.#work.signal.aborted && Date.now() - this.#raisedAt > 1000) Deno.exit(EXIT_CODES[name]);
    if (!this.#work.signal.aborted) this.#raisedAt = Date.now();
    this.exitCode = EXIT_CODES[name];
    this.terminating ||= name !== "SIGINT";
    this.#work.abort();
  }
}
