// Whether `mm check` runs as a hook. Only the caller decides that, never the checked text.
import { messageOf, UserError } from "../base/errors.ts";
import { MAX_EVENT_BYTES, sizeText } from "../base/limits.ts";
import { StreamDecoder } from "../text/decode.ts";
import { drainStdin, note, stdinChunks } from "./stdio.ts";

/** Either an event from mm's own agent, or all of standard input, with whatever was read to find that out. */
export type Stdin = { event: string } | { chunks: AsyncIterable<Uint8Array> };

/** Throws only for an event of mm's own agent that is too large. */
export async function openStdin(): Promise<Stdin> {
  const stream = stdinChunks();
  const hookId = Deno.env.get("MM_HOOK_ID");
  if (!hookId || Deno.stdin.isTerminal()) return { chunks: stream };

  const decoder = new StreamDecoder();
  const seen: Uint8Array[] = [];
  let text = "";
  let opening = "";
  for (let size = 0; size <= MAX_EVENT_BYTES;) {
    const { done, value } = await stream.next();
    const piece = done ? decoder.end() : decoder.push(value);
    text += piece;
    opening ||= piece.trimStart().slice(0, 1);
    if (!done) seen.push(value);
    size += done ? 0 : value.length;
    if (done && (await import("../hosts/event.ts")).isOwnEvent(text)) return { event: text };
    // A hook's script inherits the id, and may pipe any text to a check. That must stream as usual.
    if (done || (opening !== "" && opening !== "{")) return { chunks: replay(seen, stream) };
  }
  if (!text.includes(hookId)) return { chunks: replay(seen, stream) };
  throw new OversizedEvent(`the event is larger than the limit of ${sizeText(MAX_EVENT_BYTES)}`);
}

export class OversizedEvent extends UserError {}

async function* replay(seen: Uint8Array[], rest: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  yield* seen.splice(0);
  yield* rest;
}

/** For a command line that could not be parsed. */
export async function isMeantAsHook(argv: string[]): Promise<boolean> {
  const flags = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  if (flags.some((word) => /^--?hook(=|$)/.test(word))) return true;
  return await openStdin().then((stdin) => "event" in stdin, (error) => error instanceof OversizedEvent);
}

/** Other agents take a hook's non-zero exit as an order to block, so every fault ends like this. */
export async function failAsHook(error: unknown): Promise<0> {
  note(`not checked: ${messageOf(error)}`);
  await drainStdin().catch(() => {});
  return 0;
}
