// The process that read.ts starts: a document comes in, and its sections go out as JSON Lines.
import { MAX_TEXT_BYTES, sizeText } from "../base/limits.ts";
import { readAll } from "../base/streams.ts";
import type { Section } from "./section.ts";
import { sectionsOf } from "./unpack.ts";

export async function main(): Promise<number> {
  const watchdog = new Worker(new URL("./watchdog.ts", import.meta.url), { type: "module" });
  const [bytes] = await Promise.all([
    readAll(Deno.stdin.readable, MAX_TEXT_BYTES, "it"),
    new Promise((resolve) => watchdog.onmessage = resolve),
  ]);
  let length = 0;
  for await (const section of sectionsOf(bytes)) {
    length += section.text?.length ?? 0;
    if (length > MAX_TEXT_BYTES) {
      send({ unread: `its text is larger than the limit of ${sizeText(MAX_TEXT_BYTES)}; split it up` });
      break;
    }
    send(section);
  }
  return 0;
}

function send(section: Section): void {
  const bytes = new TextEncoder().encode(JSON.stringify(section) + "\n");
  for (let written = 0; written < bytes.length;) written += Deno.stdout.writeSync(bytes.subarray(written));
}
