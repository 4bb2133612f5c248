import { UserError } from "../../base/errors.ts";
import { z } from "../../config/schema.ts";
import { changeFile } from "./change_file.ts";
import { readablePath } from "./paths.ts";
import { defineTool, type Tool } from "./tool.ts";

export const editFileTool: Tool = defineTool({
  name: "edit_file",
  description: "Replace a piece of text in a file.",
  input: {
    path: z.string(),
    old_string: z.string().min(1, "must not be empty").describe("The exact text, with enough around it to be unique"),
    new_string: z.string(),
    replace_all: z.boolean().optional().describe("Replace every occurrence"),
  },
  // Whether the text was found says something about the file, so an edit counts as a read too.
  run: async ({ path, old_string, new_string, replace_all }, context) =>
    changeFile(await readablePath(path, context), context, (before) => {
      if (!before) throw new UserError(`${path} does not exist; use write_file to create it`);
      return replaced(strictText(before), old_string, new_string, replace_all);
    }),
});

/** Keeps a byte-order mark, and refuses what would not be written back byte for byte. */
function strictText(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new UserError("the file is not UTF-8, and an edit would change its encoding; convert it first, with iconv");
  }
}

function replaced(text: string, old: string, replacement: string, all?: boolean): string {
  if (old === replacement) throw new UserError("old_string and new_string are the same");
  // Models write LF whatever the file has.
  const crlf = (part: string): string => part.replace(/\r?\n/g, "\r\n");
  const onlyCrlf = text.includes("\r\n") && !/(?<!\r)\n/.test(text);
  if (onlyCrlf || !text.includes(old)) [old, replacement] = [crlf(old), crlf(replacement)];
  const parts = text.split(old);
  if (parts.length === 1) throw new UserError("old_string is not in the file; read it again and copy the text exactly");
  if (parts.length > 2 && !all) {
    throw new UserError(`old_string occurs ${parts.length - 1} times; add lines around it, or set replace_all`);
  }
  return parts.join(replacement);
}
