import { holdsCredentials } from "../../../hooks/sensitive_paths.ts";
import { messageOf, UserError } from "../../base/errors.ts";
import { z } from "../../config/schema.ts";
import { decodeText, looksBinary } from "../../text/decode.ts";
import { plainLine } from "../../text/plain.ts";
import { Page } from "./cap_output.ts";
import { fileBytes } from "./file_bytes.ts";
import { approveCredentials, listablePath, shownPath } from "./paths.ts";
import { globFilter, projectFiles } from "./project_files.ts";
import { defineTool, type Tool, type ToolContext } from "./tool.ts";

const MOST_MATCHES = 200;
const LINE_LENGTH = 300;
const DEADLINE_MS = 60_000;
const NARROW = "Narrow the pattern, the path or the glob.";

export const searchFilesTool: Tool = defineTool({
  name: "search_files",
  description:
    "Find the lines that match a regular expression, in the text files under a folder that git does not ignore.",
  input: {
    pattern: z.string().describe("RE2 syntax; begin with (?i) to ignore case"),
    path: z.string().optional().describe("A file or a folder; the working directory by default"),
    glob: z.string().optional().describe("Only files such as *.ts"),
  },
  async run({ pattern, path = ".", glob }, context): Promise<string> {
    const find = await finder(pattern);
    const root = await listablePath(path, context);
    const isWanted = globFilter(glob, root);
    const deadline = Date.now() + DEADLINE_MS;
    const page = new Page();
    let unread = 0;
    const withheld: string[] = [];
    const result = (...notes: string[]): string => {
      if (unread > 0) notes.push(`${unread} files or folders were too large or unreadable, and were not searched.`);
      if (withheld.length > 0) {
        notes.push(`Credential files are shown only with approval: ${plainLine(withheld.join(", "), LINE_LENGTH)}`);
      }
      return [...page.lines, ...notes.map((note) => `[${note}]`)].join("\n");
    };

    for await (const entry of projectFiles(root, context.signal)) {
      if (Date.now() > deadline) return result(`The search stopped after ${DEADLINE_MS / 1000}s. ${NARROW}`);
      if (entry.kind === "unreadable") unread++;
      if (entry.kind !== "file" || !isWanted(entry.path)) continue;
      let bytes;
      try {
        bytes = fileBytes(entry.path);
      } catch {
        unread++;
      }
      if (!bytes || looksBinary(bytes)) continue;
      const lines = decodeText(bytes).split(/\r?\n/);
      if (holdsCredentials(entry.path) || entry.path === root && holdsCredentials(path)) {
        // The note is the same with a match and without, or a model could guess a key letter by letter.
        if (!lines.some((line) => find(line) >= 0) || !await isApproved(entry.path, context)) {
          withheld.push(shownPath(context.cwd, entry.path));
          continue;
        }
      }
      for (const [index, line] of lines.entries()) {
        const at = find(line);
        if (at < 0) continue;
        const match = `${shownPath(context.cwd, entry.path)}:${index + 1}:${around(line, at)}`;
        if (page.lines.length === MOST_MATCHES || !page.add(match)) return result(`There are more matches. ${NARROW}`);
      }
    }
    return page.lines.length > 0 ? result() : result("No matches.");
  },
});

async function isApproved(path: string, context: ToolContext): Promise<boolean> {
  const approved = await approveCredentials(path, context).then(() => true, () => false);
  context.signal.throwIfAborted();
  return approved;
}

/** Gives the place of a line's first match, or -1. RE2 takes linear time, so no pattern can freeze the agent. */
async function finder(pattern: string): Promise<(line: string) => number> {
  if (!/[\\^$.*+?()[\]{}|]/.test(pattern)) return (line) => line.indexOf(pattern);
  const { RE2JS } = await import("re2js");
  try {
    const expression = RE2JS.compile(pattern);
    return (line) => {
      if (!expression.test(line)) return -1;
      const matcher = expression.matcher(line);
      return matcher.find() ? matcher.start() : -1;
    };
  } catch (error) {
    throw new UserError(`bad pattern: ${messageOf(error)}`);
  }
}

function around(line: string, at: number): string {
  if (line.length <= LINE_LENGTH) return line;
  const start = Math.max(0, at - LINE_LENGTH / 3);
  const end = start + LINE_LENGTH;
  return `${start > 0 ? "…" : ""}${line.slice(start, end)}${end < line.length ? "…" : ""}`;
}
