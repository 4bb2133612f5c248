import { messageOf, UserError } from "../base/errors.ts";
import { readAll } from "../base/streams.ts";
import { decodeText } from "./decode.ts";

/** A whole file in any of the usual encodings. Throws a UserError that names it, also past `limit` bytes. */
export async function readSmallText(path: string, limit: number): Promise<string> {
  return decodeText(await readSmallFile(path, limit));
}

export async function readSmallFile(path: string, limit: number): Promise<Uint8Array> {
  try {
    return await readAll((await Deno.open(path)).readable, limit, path);
  } catch (error) {
    if (error instanceof UserError) throw error;
    const cause = error instanceof Deno.errors.NotFound
      ? "no such file"
      : messageOf(error).replace(/ \(os error.*/s, "");
    throw new UserError(`cannot read ${path}: ${cause}`);
  }
}
