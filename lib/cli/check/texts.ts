// The texts that `mm check` reads: standard input, files, and the files of folders.
import { UserError } from "../../base/errors.ts";
import { MAX_TEXT_BYTES, sizeText } from "../../base/limits.ts";
import { concatBytes } from "../../base/streams.ts";
import { Gathered } from "../../checks/gathered.ts";
import { fileChunks, fileFault } from "../../os/file_chunks.ts";
import { looksBinary, StreamDecoder } from "../../text/decode.ts";
import {
  BINARY,
  documentFormat,
  EncodingWatch,
  hasTextName,
  isWordless,
  Opening,
  packedFormat,
} from "../../text/formats.ts";
import { note, relay } from "../stdio.ts";
import {
  chunksOf,
  failedInput,
  gatheredInput,
  type Input,
  type Origin,
  originOf,
  type Plan,
  type SkipReason,
} from "./inputs.ts";

export async function* textInputs(plan: Plan, skip: (reason: SkipReason) => void): AsyncGenerator<Input> {
  const globs = plan.args.values("exclude");
  const isExcluded = globs.length > 0 ? (await import("../../os/exclude.ts")).excluder(globs) : undefined;

  async function* fileInput(path: string, origin: Origin): AsyncGenerator<Input> {
    const input = await readInput(plan, path, origin);
    if (input) yield input;
    else skip("binary");
  }

  async function* folderInputs(root: string): AsyncGenerator<Input> {
    const { linkedFile, scan } = await import("../../os/scan.ts");
    const gitignore = !plan.args.has("no-ignore");
    // Through a link such as `AGENTS.md`, an agent reads a file that may be skipped under its own name.
    const namesItAText = (link: string): boolean => hasTextName(link) && !hasTextName(linkedFile(link, root) ?? link);
    // Globs are tried on what a folder holds. The folders above it, or its own name, must not cancel a whole scan.
    for (
      const entry of await scan(root, {
        gitignore,
        isExcluded: isExcluded && ((path) => isExcluded(path, ".", root)),
      })
    ) {
      const origin = { name: entry.path, file: entry.path, inFolder: true };
      if (entry.kind === "unreadable") yield failedInput(origin, fileFault(entry.error));
      else if (entry.kind === "file" || (entry.kind === "special" && namesItAText(entry.path))) {
        yield* fileInput(entry.path, origin);
      } else skip(entry.kind);
    }
  }

  for (const path of plan.paths) {
    if (path !== "-" && isDirectory(path)) yield* folderInputs(path);
    else if (path !== "-" && isExcluded?.(path, ".")) {
      if (plan.args.has("tee")) { for await (const chunk of fileChunks(path)) relay("stdout", chunk); }
      skip("excluded");
    } else yield* fileInput(path, originOf(path));
  }
}

function isDirectory(path: string): boolean {
  try {
    return Deno.statSync(path).isDirectory;
  } catch {
    // Reading it will give the cause.
    return false;
  }
}

/** Undefined for a picture, a font or a program among other files. */
async function readInput(plan: Plan, path: string, origin: Origin): Promise<Input | undefined> {
  const tee = plan.args.has("tee");
  const maySkip = origin.inFolder || plan.paths.length > 1;
  const text = new Gathered(plan.checks);
  const decoder = new StreamDecoder();
  const opening = new Opening();
  const encoding = new EncodingWatch();
  const isUnreadable = (): boolean => isWordless(path, opening.bytes) || packedFormat(opening.bytes) !== undefined;
  let isRefused: boolean | undefined;
  // The bytes themselves, for as long as they may be a document's.
  let kept: Uint8Array[] | undefined = [];
  let size = 0;
  try {
    for await (const chunk of chunksOf(plan, path)) {
      if (tee) relay("stdout", chunk);
      opening.push(chunk);
      encoding.push(chunk, opening.bytes);
      size += chunk.length;
      if (opening.isWhole) isRefused ??= isUnreadable();
      if (kept && (size > MAX_TEXT_BYTES || (opening.isWhole && !documentFormat(opening.bytes)))) kept = undefined;
      kept?.push(chunk);
      if (!isRefused && !text.isRefused) text.push(decoder.push(chunk), chunk.length);
      else if (!tee && !kept) break;
    }
  } catch (error) {
    if (error instanceof UserError) return failedInput(origin, error);
    throw error;
  }
  if (documentFormat(opening.bytes)) {
    if (!kept) return failedInput(origin, new UserError(`it is larger than the limit of ${sizeText(MAX_TEXT_BYTES)}`));
    return (await import("./documents.ts")).documentInput(plan, { ...origin, isDocument: true }, concatBytes(kept));
  }
  if (isRefused ?? isUnreadable()) {
    const packed = packedFormat(opening.bytes);
    return packed || !maySkip ? failedInput(origin, new UserError(packed ?? BINARY)) : undefined;
  }
  text.push(decoder.end(), 0);
  if (path === "-") await hintAtHookMode(text.whole);
  // Data of an unknown kind is still read: junk in front must not hide a text. A command may print any bytes.
  return gatheredInput(plan, origin, text, ({ streams }) => ({
    unread: !streams && looksBinary(opening.bytes) ? BINARY : encoding.fault,
  }));
}

async function hintAtHookMode(text: string = ""): Promise<void> {
  if (/^\s*\{/.test(text) && (await import("../../hosts/event.ts")).looksLikeEvent(text)) {
    note("this looks like a hook event, and is checked as plain text; add --hook to answer it as a hook");
  }
}
