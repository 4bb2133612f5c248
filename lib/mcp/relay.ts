// The proxy's traffic rules: which of a server's lines wait for a check, and which may pass those that do.
import type { JsonObject } from "../base/json.ts";
import { MAX_RELAYED_BYTES } from "../base/limits.ts";
import type { Inspector } from "./inspector.ts";
import { cancelledBy, isRequest, isResponse, keyOf, messagesIn, objectsIn, paramsOf } from "./messages.ts";
import type { OutputRule } from "./structured_warning.ts";
import { type Asked, subjectsIn } from "./subjects.ts";

/** These outdate an earlier answer. If one overtook it, the client would take the old state for the new. */
const CHANGE_NOTICE = /^notifications\/(.*\/list_changed$|resources\/updated$|tasks)/;
/** It is answered only when it ends. */
const STANDING_REQUEST = "subscriptions/listen";
const OPENING_BRACE = 0x7b;

export class Relay {
  readonly #inspector: Inspector;
  readonly #write: (line: Uint8Array) => Promise<void>;
  readonly #unanswered = new Map<string, Asked>();
  readonly #outputRules = new Map<unknown, OutputRule>();
  /** The lines that wait, which leave in the order in which they came. */
  #held: Promise<void> = Promise.resolve();
  #heldBytes = 0;
  #onAllAnswered?: () => void;

  /** `write` sends a line to the client, and never rejects. */
  constructor(inspector: Inspector, write: (line: Uint8Array) => Promise<void>) {
    this.#inspector = inspector;
    this.#write = write;
  }

  /** Takes note of a line of the client's, which is never changed or held. */
  sawFromClient(line: Uint8Array): void {
    for (const message of messagesIn(line)) {
      const { method } = message;
      const { name, uri } = paramsOf(message);
      const cancelled = cancelledBy(message);
      if (cancelled) this.#unanswered.delete(cancelled);
      if (!isRequest(message) || method === STANDING_REQUEST) continue;
      this.#unanswered.set(keyOf(message.id), { method, name: name ?? uri, outputRule: this.#outputRules.get(name) });
    }
  }

  /** Settles when there is room for the next line. */
  async fromServer(line: Uint8Array): Promise<void> {
    const messages = messagesIn(line);
    // Some clients would still read it, as with Python's NaN.
    if (messages.length === 0 && line[0] === OPENING_BRACE) {
      this.#inspector.note("not checked: a line is not valid JSON");
    }
    const asked = messages.map((message) => this.#settle(message));
    const subjects = messages.flatMap((message, index) => subjectsIn(message, asked[index]));
    if (subjects.some(({ text }) => text !== "")) this.#hold(line, this.#inspector.inspect(line, subjects, asked));
    else if (this.#heldBytes > 0 && messages.some(isChangeNotice)) this.#hold(line);
    else await this.#write(line);
    if (this.#unanswered.size === 0) this.#onAllAnswered?.();
    if (this.#heldBytes > MAX_RELAYED_BYTES) await this.#held;
  }

  /** Settles once the server has answered every request so far. */
  allAnswered(): Promise<void> {
    return new Promise((resolve) => this.#unanswered.size === 0 ? resolve() : this.#onAllAnswered = resolve);
  }

  /** Settles once every line that came so far has left. */
  flushed(): Promise<void> {
    return this.#held;
  }

  #hold(line: Uint8Array, ready: Promise<Uint8Array> | Uint8Array = line): void {
    this.#heldBytes += line.length;
    this.#held = this.#held.then(async () => {
      await this.#write(await ready);
      this.#heldBytes -= line.length;
    });
  }

  /** The request that this message answers, if any. */
  #settle(message: JsonObject): Asked | undefined {
    if (!isResponse(message)) return undefined;
    const [result] = objectsIn([message.result]);
    for (const { name, outputSchema } of objectsIn(result?.tools)) {
      this.#outputRules.set(name, { schema: outputSchema });
    }
    const asked = this.#unanswered.get(keyOf(message.id));
    this.#unanswered.delete(keyOf(message.id));
    return asked;
  }
}

function isChangeNotice({ method }: JsonObject): boolean {
  return typeof method === "string" && CHANGE_NOTICE.test(method);
}
