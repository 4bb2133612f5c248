import { UserError } from "./errors.ts";
import { sizeText } from "./limits.ts";

export function concatBytes(chunks: Uint8Array[]): Uint8Array {
  if (chunks.length === 1) return chunks[0];
  const whole = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.length;
  }
  return whole;
}

/** Gathers a stream, and refuses it as soon as it passes `limit` bytes. `what` names it in that message. */
export async function readAll(stream: AsyncIterable<Uint8Array>, limit: number, what: string): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > limit) throw new UserError(`${what} is larger than the limit of ${sizeText(limit)}; split it up`);
    chunks.push(chunk);
  }
  return concatBytes(chunks);
}
