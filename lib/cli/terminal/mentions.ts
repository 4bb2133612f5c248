// Turns each `@path` of a prompt into an attachment or a picture. A word that names no file, such as @types/node, stays a word.
import { Buffer } from "node:buffer";
import type { Attachment, Picture, Prompt } from "../../agent/chat/chat.ts";
import { pictureOf, refuseLargePicture } from "../../agent/pictures.ts";
import { resolvePath } from "../../agent/tools/paths.ts";
import { UserError } from "../../base/errors.ts";
import { fileFault } from "../../os/file_chunks.ts";
import type { Entry } from "./line_editor.ts";

const MENTION = /(?<![^\s(])@(?:"([^"\n]+)"|(\S+))/g;
const PICTURE_NAME = /\.(png|jpe?g|gif|webp)$/i;

/** Only the editor's line is searched, so a pasted text attaches nothing. */
export function promptOf({ text, line }: Entry, cwd: string): Prompt {
  const attachments: Attachment[] = [];
  const pictures: Picture[] = [];
  const readings = [...line.matchAll(MENTION)].map(([, quoted, bare]) => quoted ? [quoted] : withLessPunctuation(bare));
  for (const path of new Set(readings.flatMap((paths) => paths.find((path) => infoOf(cwd, path)) ?? []))) {
    const { isDirectory, isFile, size } = infoOf(cwd, path)!;
    if (isFile && PICTURE_NAME.test(path)) pictures.push(pictureAt(resolvePath(cwd, path), size));
    else attachments.push({ name: isDirectory ? "list_files" : "read_file", input: { path } });
  }
  return { text, attachments, pictures };
}

/** Punctuation at the end may be the sentence's or the name's own. */
function withLessPunctuation(word: string): string[] {
  return [word, word.replace(/(?:'s)?[.,;:!?)]{0,4}$/, "")].filter(Boolean);
}

function infoOf(cwd: string, path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(resolvePath(cwd, path));
  } catch {
    return undefined;
  }
}

function pictureAt(path: string, size: number): Picture {
  refuseLargePicture(size, path);
  let bytes;
  try {
    bytes = Buffer.from(Deno.readFileSync(path));
  } catch (error) {
    throw new UserError(`cannot read ${path}: ${fileFault(error).message}`);
  }
  return pictureOf(bytes, path);
}
