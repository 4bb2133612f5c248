import { UserError } from "./errors.ts";
import { readAll } from "./streams.ts";

// Deflate packs about a thousand to one, so one small step can never pass a limit by much.
const STEP = 4096;

export function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/** Stops as soon as the result passes `limit` bytes. `what` names the data in messages. */
export async function gunzip(bytes: Uint8Array, limit: number, what: string): Promise<Uint8Array> {
  const steps = function* (): Generator<BufferSource> {
    for (let start = 0; start < bytes.length; start += STEP) yield bytes.slice(start, start + STEP);
  };
  try {
    return await readAll(ReadableStream.from(steps()).pipeThrough(new DecompressionStream("gzip")), limit, what);
  } catch (error) {
    throw error instanceof UserError ? error : new DamagedData(`${what} is not one whole gzip stream; pack it again`);
  }
}

export class DamagedData extends UserError {}
