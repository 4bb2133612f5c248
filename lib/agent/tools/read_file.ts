import { UserError } from "../../base/errors.ts";
import { z } from "../../config/schema.ts";
import { decodeText, looksBinary } from "../../text/decode.ts";
import { PAGE_LENGTH } from "./cap_output.ts";
import { fileBytes } from "./file_bytes.ts";
import { readablePath } from "./paths.ts";
import { count, defineTool, type Tool } from "./tool.ts";

export const PAGE_INPUT = {
  offset: count("The first line to read, counting from 1"),
  limit: count("How many lines to read"),
};

export const readFileTool: Tool = defineTool({
  name: "read_file",
  description: "Read a text file.",
  input: { path: z.string(), ...PAGE_INPUT },
  run: async ({ path, ...page }, context) => linesOf(await readablePath(path, context), page),
});

/** Whole lines exactly as they are in the file, and a note if more follow. */
export function linesOf(path: string, { offset = 1, limit = Infinity }: { offset?: number; limit?: number }): string {
  const bytes = fileBytes(path);
  if (!bytes) throw new UserError(`${path} does not exist`);
  if (looksBinary(bytes)) throw new UserError(`${path} is not a text file`);
  const text = decodeText(bytes);
  if (text === "") return "[The file is empty.]";
  const nextLine = (position: number): number => text.indexOf("\n", position) + 1 || text.length;

  let start = 0;
  for (let line = 1; line < offset; line++) {
    start = nextLine(start);
    if (start === text.length) throw new UserError(`the file ends at line ${line}`);
  }
  let end = start;
  let taken = 0;
  for (; taken < limit && end < text.length && nextLine(end) - start <= PAGE_LENGTH; taken++) end = nextLine(end);

  if (taken === 0) {
    const note = `Line ${offset} is cut after ${PAGE_LENGTH} of ${nextLine(start) - start} characters.`;
    const next = nextLine(start) < text.length ? ` The next line is offset=${offset + 1}.` : "";
    return `${text.slice(start, start + PAGE_LENGTH)}\n[${note} Use bash with cut -c for the rest.${next}]`;
  }
  const more = `[Lines ${offset}-${offset + taken - 1}. The file goes on: continue with offset=${offset + taken}.]`;
  return text.slice(start, end) + (end < text.length ? more : "");
}
