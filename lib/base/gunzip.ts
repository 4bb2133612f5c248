import { UserError } from "./errors.ts";
import { readAll } from "./streams.ts";

// Deflate packs about a thousand to one, so one small step can never pass a limit by much.
const STEP = 4096;

export function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/** Stops as soon as the result passes `limit` bytes. `what` names the data in messages. */
export function gunzip(bytes: Uint8Array, limit: number, what: string): Promise<Uint8Array> {
  return readAll(gunzipChunks([bytes], what), limit, what);
}

export async function* gunzipChunks(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  what: string,
): AsyncGenerator<Uint8Array> {
  const steps = async function* (): AsyncGenerator<BufferSource> {
    for await (const bytes of chunks) {
      for (let start = 0; start < bytes.length; start += STEP) yield bytes.slice(start, start + STEP);
    }
  };
  try {
    yield* ReadableStream.from(steps()).pipeThrough(new DecompressionStream("gzip"));
  } catch (error) {
    throw error instanceof UserError ? error : new DamagedData(`${what} is not one whole gzip stream; pack it again`);
  }
}

export class DamagedData extends UserError {}
