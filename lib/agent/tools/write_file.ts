import { z } from "../../config/schema.ts";
import { changeFile } from "./change_file.ts";
import { resolvePath } from "./paths.ts";
import { defineTool, type Tool } from "./tool.ts";

export const writeFileTool: Tool = defineTool({
  name: "write_file",
  description: "Create a file, with its folders, or replace all of its content. To change a part, use edit_file.",
  input: { path: z.string(), content: z.string() },
  run: ({ path, content }, context) => changeFile(resolvePath(context.cwd, path), context, () => content),
});
