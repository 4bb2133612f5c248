// An editor's prompt in the loop's terms. An embedded resource is text that the session reads, never the person's words.
import { Buffer } from "node:buffer";
import { fileURLToPath } from "node:url";
import type * as acp from "@agentclientprotocol/sdk";
import type { Attachment, Picture, Prompt } from "../agent/chat/chat.ts";
import { pictureOf } from "../agent/pictures.ts";
import { UserError } from "../base/errors.ts";
import { MAX_PROMPT_BYTES, sizeText } from "../base/limits.ts";

export function promptOf(blocks: acp.ContentBlock[]): Prompt {
  const lines: string[] = [];
  const pictures: Picture[] = [];
  const attachments: Attachment[] = [];
  const addPicture = (data: string, name: string): number =>
    pictures.push(pictureOf(Buffer.from(data, "base64"), name));
  for (const block of blocks) {
    if (block.type === "text") lines.push(block.text);
    else if (block.type === "resource_link") lines.push(placeOf(block.uri));
    else if (block.type === "image") addPicture(block.data, "the attached image");
    else if (block.type !== "resource") {
      throw new UserError(`mm takes no ${block.type} in a prompt, so nothing was sent`);
    } else {
      const { resource } = block;
      const place = placeOf(resource.uri);
      lines.push(place);
      if ("text" in resource) attachments.push(attachmentOf(place, resource.text));
      else addPicture(resource.blob, place);
    }
  }
  const text = lines.join("\n");
  if (text.trim() === "" && pictures.length === 0) throw new UserError("the prompt is empty");
  const size = attachments.reduce((sum, { output = "" }) => sum + Buffer.byteLength(output), Buffer.byteLength(text));
  if (size > MAX_PROMPT_BYTES) {
    throw new UserError(`the prompt is larger than ${sizeText(MAX_PROMPT_BYTES)}; attach less`);
  }
  return { text, pictures, attachments };
}

/** A file's path, which the model's tools take, with the lines that an editor may name after `#`. */
function placeOf(uri: string): string {
  try {
    return fileURLToPath(uri) + new URL(uri).hash;
  } catch {
    return uri;
  }
}

function attachmentOf(place: string, output: string): Attachment {
  if (/^https?:/.test(place)) return { name: "fetch_content", input: { url: place }, output };
  // Hooks and rules know the file by its path alone.
  return { name: "read_file", input: { path: place.replace(/#L[\d:L-]+$/, "") }, output };
}
