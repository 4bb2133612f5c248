// A picture for a prompt, from its bytes.
import type { Buffer } from "node:buffer";
import { UserError } from "../base/errors.ts";
import { MAX_PICTURE_BYTES, sizeText } from "../base/limits.ts";
import type { Picture } from "./chat/chat.ts";

/** How each type begins, in Latin-1. A provider refuses a picture whose stated type is not its real one. */
const SIGNATURES: [Picture["mediaType"], RegExp][] = [
  ["image/png", /^\x89PNG/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/gif", /^GIF8/],
  ["image/webp", /^RIFF.{4}WEBP/s],
];

export function refuseLargePicture(size: number, name: string): void {
  if (size <= MAX_PICTURE_BYTES) return;
  throw new UserError(`${name} is larger than ${sizeText(MAX_PICTURE_BYTES)}, so nothing was sent; scale it down`);
}

export function pictureOf(bytes: Buffer, name: string): Picture {
  const [mediaType] = SIGNATURES.find(([, start]) => start.test(bytes.toString("latin1", 0, 12))) ?? [];
  if (!mediaType) throw new UserError(`${name} is no PNG, JPEG, GIF or WebP picture, so nothing was sent`);
  refuseLargePicture(bytes.length, name);
  return { mediaType, data: bytes.toString("base64") };
}
