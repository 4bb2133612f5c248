// Reads the files that an event points to, where its host left the text out.
import type { Step } from "../../hooks/check.ts";
import { messageOf, UserError } from "../base/errors.ts";
import { MAX_SAVED_OUTPUT_BYTES, MAX_TEXT_BYTES, sizeText } from "../base/limits.ts";
import { readAll } from "../base/streams.ts";
import { fileChunks } from "../os/file_chunks.ts";
import { decodeStream, decodeText, looksBinary } from "../text/decode.ts";
import { documentFormat, mixedEncoding, packedFormat } from "../text/formats.ts";
import { type Digest, OutputDigest } from "../text/output_digest.ts";
import type { LocalFiles } from "./answer.ts";

export const localFiles: LocalFiles = {
  async savedOutput(path: string): Promise<{ digest: Digest }> {
    const digest = new OutputDigest();
    // A host saves a file, never a link.
    for await (const text of decodeStream(chunksOf(path, MAX_SAVED_OUTPUT_BYTES, Deno.lstat))) digest.push(text);
    return { digest: digest.end() };
  },

  async text(path: string, signal: AbortSignal): Promise<Pick<Step, "text" | "unread">> {
    const bytes = await readAll(chunksOf(path, MAX_TEXT_BYTES, Deno.stat), MAX_TEXT_BYTES, "the file");
    if (documentFormat(bytes)) {
      const { readDocument, wholeText } = await import("../documents/read.ts");
      const document = await readDocument(bytes, path, signal);
      return { text: wholeText(document), unread: document.unread };
    }
    if (packedFormat(bytes) || looksBinary(bytes)) {
      throw new UserError("the file is binary, and the checks read only text");
    }
    return { text: decodeText(bytes), unread: mixedEncoding(bytes) };
  },
};

async function* chunksOf(path: string, limit: number, stat: typeof Deno.stat): AsyncGenerator<Uint8Array> {
  try {
    // Opening a named pipe would wait for ever.
    const { isFile, size } = await stat(path);
    if (!isFile) throw new UserError("it is no regular file");
    if (size > limit) throw new UserError(`it is larger than the limit of ${sizeText(limit)}`);
    yield* fileChunks(path);
  } catch (error) {
    throw new UserError(`cannot read the file that holds the text: ${messageOf(error)}`);
  }
}
