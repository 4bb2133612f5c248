// The files of a project as its author sees them: without .git, and without what .gitignore files leave out.
import { dirname, join, relative, sep } from "node:path";
import type { Ignore } from "ignore";
import { UserError } from "../base/errors.ts";
import { decodeText } from "../text/decode.ts";
import { fileBytes } from "./file_bytes.ts";
import { isInside, realPath } from "./paths.ts";
import type { ToolContext } from "./tool.ts";
import { globMatches } from "./wildcard.ts";

export interface Entry {
  path: string;
  kind: "file" | "folder" | "link" | "other" | "unreadable";
}

interface IgnoreFile {
  folder: string;
  rules: Ignore;
}

/** Level by level and sorted, so a listing that is cut still shows the top. Symbolic links are never followed. */
export async function* projectFiles(root: string, { cwd, signal }: ToolContext, depth: number): AsyncGenerator<Entry> {
  const info = await Deno.stat(root).catch(() => Promise.reject(new UserError(`${root} does not exist`)));
  if (!info.isDirectory) return yield { path: root, kind: "file" };

  const queue = [{ folder: root, level: 1, inherited: await ignoreFilesAbove(root, realPath(cwd), signal) }];
  for (const { folder, level, inherited } of queue) {
    signal.throwIfAborted();
    const ignoreFiles = [...inherited, ...await ignoreFileIn(folder, signal)];
    const entries = entriesOf(folder);
    if (!entries) yield { path: folder, kind: "unreadable" };
    for (const { name, isDirectory, isFile, isSymlink } of entries ?? []) {
      const path = join(folder, name);
      if (name === ".git" || isIgnored(path, isDirectory, ignoreFiles)) continue;
      yield { path, kind: isSymlink ? "link" : isDirectory ? "folder" : isFile ? "file" : "other" };
      if (isDirectory && level < depth) queue.push({ folder: path, level: level + 1, inherited: ignoreFiles });
    }
  }
}

/** A glob without a slash is about the name, at any depth. `{a,b}` gives alternatives. */
export function matchesGlob(glob: string, root: string, path: string): boolean {
  const [, before, choices, after] = /^([^{]*)\{([^}]*)\}(.*)$/.exec(glob) ?? [];
  const globs = choices === undefined ? [glob] : choices.split(",").map((choice) => before + choice + after);
  const way = wayFrom(root === path ? dirname(root) : root, path);
  return globs.some((one) => globMatches(one.includes("/") ? one.replace(/^\.\//, "") : `**/${one}`, way));
}

function wayFrom(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, "/");
}

function entriesOf(folder: string): Deno.DirEntry[] | undefined {
  try {
    return [...Deno.readDirSync(folder)].sort((one, other) => one.name < other.name ? -1 : 1);
  } catch {
    return undefined;
  }
}

/** None where they leave out `root` itself: whoever names an ignored folder wants to see inside it. */
async function ignoreFilesAbove(root: string, project: string, signal: AbortSignal): Promise<IgnoreFile[]> {
  const files: IgnoreFile[] = [];
  for (let folder = root; folder !== project && isInside(project, folder);) {
    folder = dirname(folder);
    files.unshift(...await ignoreFileIn(folder, signal));
  }
  return isIgnored(root, true, files) ? [] : files;
}

async function ignoreFileIn(folder: string, signal: AbortSignal): Promise<IgnoreFile[]> {
  const bytes = await fileBytes(join(folder, ".gitignore"), signal).catch(() => undefined);
  if (!bytes) return [];
  const { default: ignore } = await import("ignore");
  return [{ folder, rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(decodeText(bytes)) }];
}

/** The deepest file that has an opinion decides. */
function isIgnored(path: string, isFolder: boolean, files: IgnoreFile[]): boolean {
  return files.reduce((verdict, { folder, rules }) => {
    const { ignored, unignored } = rules.test(wayFrom(folder, path) + (isFolder ? "/" : ""));
    return ignored || verdict && !unignored;
  }, false);
}
