// Keeps what was learned between runs. It is only a cache: what is missing, damaged or unwritable is worked out again.
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { MAX_LEARNED_CACHE_BYTES } from "../base/limits.ts";
import { VERSION } from "../base/version.ts";
import { weightsStamp } from "../model/embedding.ts";
import { cacheDir } from "../os/paths.ts";
import { replaceFile } from "../os/replace_file.ts";

/** Raise it with any change to how a head is fitted or packed, or to how a text is embedded. */
const FORMAT = 1;
const DIGEST_BYTES = 32;

/** A name for all that a result depends on: these inputs, this mm and its weights. */
export async function keyOf(inputs: unknown, bytes: Uint8Array = new Uint8Array()): Promise<string> {
  const digest = await digestOf(weightsStamp(), Buffer.from(JSON.stringify([FORMAT, VERSION, inputs])), bytes);
  return digest.toString("hex", 0, 16);
}

/** A file begins with the digest of its name and content, so one that another mm is still writing is merely a miss. */
export async function cached(name: string, make: () => Promise<Uint8Array>): Promise<Uint8Array> {
  const stored = read(name);
  const content = stored.subarray(DIGEST_BYTES);
  if ((await digestOf(Buffer.from(name), content)).equals(stored.subarray(0, DIGEST_BYTES))) return content;
  const made = await make();
  write(name, Buffer.concat([await digestOf(Buffer.from(name), made), made]));
  return made;
}

async function digestOf(...parts: Uint8Array[]): Promise<Buffer> {
  return Buffer.from(await crypto.subtle.digest("SHA-256", Buffer.concat(parts)));
}

function folder(): string {
  return join(cacheDir(), "learned");
}

function read(name: string): Uint8Array {
  try {
    return Deno.readFileSync(join(folder(), name));
  } catch {
    return new Uint8Array();
  }
}

function write(name: string, bytes: Uint8Array): void {
  try {
    Deno.mkdirSync(folder(), { recursive: true, mode: 0o700 });
    replaceFile(join(folder(), name), bytes, 0o600);
    removeOldest();
  } catch { /* The next run learns again. */ }
}

function removeOldest(): void {
  const files = [...Deno.readDirSync(folder())].map(({ name }) => join(folder(), name))
    .map((path) => ({ path, ...Deno.lstatSync(path) }))
    .sort((a, b) => Number(b.mtime) - Number(a.mtime));
  let total = 0;
  for (const { path, size } of files) if ((total += size) > MAX_LEARNED_CACHE_BYTES) Deno.removeSync(path);
}
