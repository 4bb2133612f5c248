import { messageOf, UserError } from "../base/errors.ts";
import { fileChunks } from "../os/file_chunks.ts";
import { readAll } from "../base/streams.ts";
import { decodeText } from "./decode.ts";

/** A whole file in any of the usual encodings. Throws a UserError that names it, also past `limit` bytes. */
export async function readSmallText(path: string, limit: number): Promise<string> {
  return decodeText(await readSmallFile(path, limit));
}

export async function readSmallFile(path: string, limit: number): Promise<Uint8Array> {
  try {
    return await readAll(fileChunks(path), limit, "it");
  } catch (error) {
    throw new UserError(`cannot read ${path}: ${messageOf(error)}`);
  }
}
