import { UserError } from "../../base/errors.ts";
import { z } from "../../config/schema.ts";
import { changeFile, hasOnlyCrlf, withCrlf } from "./change_file.ts";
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
    changeFile({ given: path, path: await readablePath(path, context) }, context, (before) => {
      if (before === undefined) throw new UserError(`${path} does not exist; use write_file to create it`);
      return replaced(before, old_string, new_string, replace_all);
    }),
});

function replaced(text: string, old: string, replacement: string, all?: boolean): string {
  if (old === replacement) throw new UserError("old_string and new_string are the same");
  if (hasOnlyCrlf(text) || !text.includes(old)) [old, replacement] = [withCrlf(old), withCrlf(replacement)];
  const parts = text.split(old);
  if (parts.length === 1) throw new UserError("old_string is not in the file; read it again and copy the text exactly");
  if (parts.length > 2 && !all) {
    throw new UserError(`old_string occurs ${parts.length - 1} times; add lines around it, or set replace_all`);
  }
  return parts.join(replacement);
}
