import { z } from "../../config/schema.ts";
import { changeFile, hasOnlyCrlf, withCrlf } from "./change_file.ts";
import { resolvePath } from "./paths.ts";
import { defineTool, type Tool } from "./tool.ts";

export const writeFileTool: Tool = defineTool({
  name: "write_file",
  description: "Create a file, with its folders, or replace all of its content. To change a part, use edit_file.",
  input: { path: z.string(), content: z.string() },
  run: ({ path, content }, context) =>
    changeFile({ given: path, path: resolvePath(context.cwd, path) }, context, (before) => likeOld(content, before)),
});

/** A model sees no byte-order mark and writes no CRLF, so a file that had them keeps them. */
function likeOld(content: string, before: string = ""): string {
  const text = hasOnlyCrlf(before) ? withCrlf(content) : content;
  return before.startsWith("\ufeff") ? text.replace(/^\ufeff?/, "\ufeff") : text;
}
