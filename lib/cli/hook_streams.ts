// How a hook in another agent hears of an event, and answers.
import { UserError } from "../base/errors.ts";
import type { JsonObject } from "../base/json.ts";
import { MAX_EVENT_BYTES } from "../base/limits.ts";
import { readAll } from "../base/streams.ts";
import { type HostEvent, parseEvent, recognised } from "../hosts/event.ts";
import { jsonLine } from "../text/plain.ts";
import { drainStdin, writeOut } from "./stdio.ts";

/** Every host sends UTF-8. */
export async function readEvent(stdin: AsyncIterable<Uint8Array>): Promise<HostEvent> {
  if (Deno.stdin.isTerminal()) throw new UserError("a hook reads an agent's event from standard input");
  try {
    return recognised(parseEvent(new TextDecoder().decode(await readAll(stdin, MAX_EVENT_BYTES, "the event"))));
  } catch (error) {
    await drainStdin().catch(() => {});
    throw error;
  }
}

/** Never throws: a hook exits 0 even where its host has stopped listening. */
export function printReply(lines: JsonObject[]): void {
  try {
    for (const line of lines) writeOut(jsonLine(line) + "\n");
  } catch {
    // Nobody is left to tell.
  }
}
