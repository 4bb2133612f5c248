// A thread that ends the reader's process at its limits, also while a parser never yields, or after mm has gone.
import { MAX_DOCUMENT_MEMORY_BYTES, MAX_DOCUMENT_SECONDS, sizeText } from "../base/limits.ts";

const WATCH_MS = 10;

function stop(limit: string): void {
  try {
    Deno.stderr.writeSync(new TextEncoder().encode(`reading it takes more than the limit of ${limit}; split it up\n`));
  } finally {
    // Deno.exit would end this thread alone.
    Deno.kill(Deno.pid, "SIGKILL");
  }
}

setTimeout(() => stop(`${MAX_DOCUMENT_SECONDS} s`), MAX_DOCUMENT_SECONDS * 1000);
setInterval(() => {
  if (Deno.memoryUsage().rss > MAX_DOCUMENT_MEMORY_BYTES) stop(`${sizeText(MAX_DOCUMENT_MEMORY_BYTES)} of memory`);
}, WATCH_MS);
(self as unknown as MessagePort).postMessage("watching");
