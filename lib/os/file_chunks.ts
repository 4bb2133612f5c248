import { messageOf, UserError } from "../base/errors.ts";

const CHUNK_BYTES = 64 * 1024;

/** A file's bytes, without holding them all. Throws what `fileFault` gives. */
export async function* fileChunks(path: string): AsyncGenerator<Uint8Array> {
  try {
    const file = Deno.openSync(path);
    try {
      const buffer = new Uint8Array(CHUNK_BYTES);
      // A pipe can stall for long, and must not stall the thread. A plain file is read faster without a wait.
      const isPlain = file.statSync().isFile;
      for (let count; (count = isPlain ? file.readSync(buffer) : await file.read(buffer)) !== null;) {
        yield buffer.slice(0, count);
      }
    } finally {
      file.close();
    }
  } catch (error) {
    throw fileFault(error);
  }
}

/** The system's reason, such as `no such file or directory`, without the call and the path that Deno adds. */
export function fileFault(error: unknown): UserError {
  const reason = messageOf(error).replace(/^Failed to spawn '.*': | \(os error \d+\).*/gs, "");
  return new UserError(reason.charAt(0).toLowerCase() + reason.slice(1));
}
