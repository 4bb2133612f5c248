// Whether `mm check` runs as a hook. Only the caller decides that, never the checked text.
import { MAX_EVENT_BYTES } from "../../base/limits.ts";
import { StreamDecoder } from "../../text/decode.ts";
import type { Args } from "../args.ts";
import { SUBCOMMANDS } from "../commands.ts";
import { stdinChunks } from "../stdio.ts";

export interface Mode {
  isHook: boolean;
  /** All of standard input, with whatever was read to find the mode. */
  stdin: AsyncIterable<Uint8Array>;
}

export function modeOf(args: Args): Promise<Mode> {
  const readsOneText = !args.rest && !args.has("jsonl") && args.operands.slice(1).every((path) => path === "-");
  return findMode(args.has("hook"), readsOneText);
}

/** For a command line that could not be parsed, in which any word may be the mistyped one. */
export function modeOfWords(argv: string[]): Promise<Mode> {
  const words = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  const isOtherCommand = SUBCOMMANDS.some((name) => name === words[0] && name !== "check");
  const hasFlag = words.some((word) => /^--?hook(=|$)/.test(word));
  return findMode(hasFlag && !isOtherCommand, words.includes("check") && !isOtherCommand);
}

/** Without the flag, a hook is one whose input is the event of mm's own agent. */
async function findMode(hasFlag: boolean, mayBeOwnEvent: boolean): Promise<Mode> {
  const stdin = stdinChunks();
  const hookId = Deno.env.get("MM_HOOK_ID");
  if (hasFlag || !mayBeOwnEvent || !hookId || Deno.stdin.isTerminal()) return { isHook: hasFlag, stdin };

  const decoder = new StreamDecoder();
  const seen: Uint8Array[] = [];
  const mode = (isHook: boolean): Mode => ({ isHook, stdin: replay(seen, stdin) });
  let text = "";
  let opening = "";
  for (let size = 0; size <= MAX_EVENT_BYTES;) {
    const { done, value } = await stdin.next();
    if (done) return mode((await import("../../hosts/event.ts")).isOwnEvent(text + decoder.end(), hookId));
    seen.push(value);
    size += value.length;
    const piece = decoder.push(value);
    text += piece;
    opening ||= piece.trimStart().slice(0, 1);
    // A hook's script inherits the id, and may pipe any text to a check. That must stream as usual.
    if (opening !== "" && opening !== "{") return mode(false);
  }
  // Too large to parse. As a hook it is refused with exit code 0.
  return mode(text.includes(hookId));
}

async function* replay(seen: Uint8Array[], rest: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  yield* seen.splice(0);
  yield* rest;
}
