// The one way to write a file of the user's. Only its content changes, and a write that fails leaves the old one whole.
import { statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { realPath } from "./real_path.ts";

/** Keeps the owner, group, mode, hard links and symbolic links. `newFileMode` is for a file that does not exist yet. */
export function replaceFile(path: string, content: string | Uint8Array, newFileMode?: number): void {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  const old = statSync(path, { throwIfNoEntry: false });
  // A device or a pipe, such as /dev/stdout.
  if (old && !old.isFile()) return Deno.writeFileSync(path, bytes);
  const real = realPath(resolve(path));
  if (!old) return createFile(real, bytes, newFileMode);

  // Opening it first refuses a file that this user may not write, which a rename would replace all the same.
  const file = Deno.openSync(real, { read: true, write: true });
  try {
    if (old.nlink > 1 || !swapIn(real, bytes, old)) overwrite(file, Deno.readFileSync(real), bytes);
  } finally {
    file.close();
  }
}

/** Throws `AlreadyExists` rather than replace a file, and leaves none behind if the write fails. */
export function createFile(path: string, bytes: Uint8Array, mode?: number): void {
  const file = Deno.openSync(path, { write: true, createNew: true, mode });
  try {
    writeAt(file, 0, bytes);
  } catch (error) {
    Deno.removeSync(path);
    throw error;
  } finally {
    file.close();
  }
}

/**
 * A rename is best, since no reader and no kill sees half a file. False where it cannot be had: the folder is
 * read-only or full, the owner is someone else, or the file is a mount point.
 */
function swapIn(path: string, bytes: Uint8Array, old: { uid: number; gid: number; mode: number }): boolean {
  const temporary = join(dirname(path), `.mm-${crypto.randomUUID().slice(0, 8)}.tmp`);
  try {
    createFile(temporary, bytes, 0o600);
  } catch {
    return false;
  }
  try {
    if (Deno.build.os !== "windows") {
      Deno.chownSync(temporary, old.uid, old.gid);
      Deno.chmodSync(temporary, old.mode & 0o7777);
    }
    Deno.renameSync(temporary, path);
    return true;
  } catch {
    Deno.removeSync(temporary);
    return false;
  }
}

/** The part that needs new room goes first, so that a full disk shows before anything old is touched. */
function overwrite(file: Deno.FsFile, old: Uint8Array, bytes: Uint8Array): void {
  let touched = false;
  try {
    writeAt(file, old.length, bytes.subarray(old.length));
    touched = true;
    writeAt(file, 0, bytes.subarray(0, old.length));
    file.truncateSync(bytes.length);
  } catch (error) {
    file.truncateSync(old.length);
    if (touched) writeAt(file, 0, old);
    throw error;
  }
}

function writeAt(file: Deno.FsFile, position: number, bytes: Uint8Array): void {
  file.seekSync(position, Deno.SeekMode.Start);
  for (let written = 0; written < bytes.length;) written += file.writeSync(bytes.subarray(written));
}
