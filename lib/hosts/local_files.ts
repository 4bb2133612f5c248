// Reads the files that an event points to, where its host left the text out.
import { messageOf, UserError } from "../base/errors.ts";
import { MAX_TEXT_BYTES, SAVED_OUTPUT_TAIL_BYTES } from "../base/limits.ts";
import { readAll } from "../base/streams.ts";
import { decodeText, looksBinary } from "../text/decode.ts";
import type { LocalFiles } from "./answer.ts";

export const localFiles: LocalFiles = {
  async savedOutput(path: string): Promise<string> {
    // A host saves a file, never a link.
    return decodeText(await readEnd(path, SAVED_OUTPUT_TAIL_BYTES, Deno.lstat));
  },

  async text(path: string): Promise<string> {
    const bytes = await readEnd(path, Infinity, Deno.stat);
    if (looksBinary(bytes)) throw new UserError("the file is binary, and the checks read only text");
    return decodeText(bytes);
  },
};

async function readEnd(path: string, length: number, stat: typeof Deno.stat): Promise<Uint8Array> {
  try {
    // Opening a named pipe would wait for ever.
    const { isFile, size } = await stat(path);
    if (!isFile) throw new UserError("it is no regular file");
    const file = await Deno.open(path);
    await file.seek(Math.max(0, size - length), Deno.SeekMode.Start);
    return await readAll(file.readable, MAX_TEXT_BYTES, "it");
  } catch (error) {
    throw new UserError(`cannot read the file that holds the text: ${messageOf(error)}`);
  }
}
