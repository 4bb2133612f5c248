import { z } from "../../config/schema.ts";
import { Page } from "./cap_output.ts";
import { listablePath, shownPath } from "./paths.ts";
import { globFilter, projectFiles } from "./project_files.ts";
import { count, defineTool, type Tool } from "./tool.ts";

const MOST_ENTRIES = 500;
const SUFFIXES: Record<string, string> = { folder: "/", special: " (link or device)", unreadable: "/ (unreadable)" };

export const listFilesTool: Tool = defineTool({
  name: "list_files",
  description: "List the files under a folder, except those that git ignores.",
  input: {
    path: z.string().optional().describe("The working directory by default"),
    glob: z.string().optional().describe("Such as *.ts or src/**/*_test.go"),
    depth: count("How many levels to list; all by default"),
  },
  async run({ path = ".", glob, depth }, context): Promise<string> {
    const root = await listablePath(path, context);
    const isWanted = globFilter(glob, root);
    const page = new Page();
    let note = "";
    for await (const entry of projectFiles(root, context.signal, depth)) {
      if (!isWanted(entry.path)) continue;
      const line = shownPath(context.cwd, entry.path) + (SUFFIXES[entry.kind] ?? "");
      if (page.lines.length < MOST_ENTRIES && page.add(line)) continue;
      note = "\n[There are more. List a subfolder, or give a glob.]";
      break;
    }
    return page.lines.sort().join("\n") + note || "[No files.]";
  },
});
