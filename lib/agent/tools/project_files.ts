// The files of a project as its author sees them: without .git, and without what .gitignore files leave out.
import { basename, dirname, relative, sep } from "node:path";
import { UserError } from "../../base/errors.ts";
import type { FolderEntry } from "../../os/walk.ts";
import { globMatcher } from "./glob.ts";

/** How long the walk, with what its caller does meanwhile, may keep Ctrl-C waiting. */
const BUSY_MS = 50;

/** Level by level and sorted, so a listing that is cut still shows the top. Symbolic links are never followed. */
export async function* projectFiles(
  root: string,
  signal: AbortSignal,
  depth: number = Infinity,
): AsyncGenerator<FolderEntry> {
  const info = await Deno.stat(root).catch(() => Promise.reject(new UserError(`${root} does not exist`)));
  if (!info.isDirectory) return yield { path: root, kind: "file" };

  const { entriesOf, inheritedRules } = await import("../../os/walk.ts");
  const queue = [{ folder: root, level: 1, rules: inheritedRules(root) }];
  let pausedAt = Date.now();
  for (const { folder, level, rules } of queue) {
    for (const entry of entriesOf(folder, rules)) {
      if (Date.now() - pausedAt > BUSY_MS) {
        await new Promise((resolve) => setTimeout(resolve));
        pausedAt = Date.now();
      }
      signal.throwIfAborted();
      if (entry.kind !== "ignored") yield entry;
      if (entry.kind === "folder" && level < depth) {
        queue.push({ folder: entry.path, level: level + 1, rules: entry.rules });
      }
    }
  }
}

/** A glob without a slash is about the name, at any depth. With no glob, every path passes. */
export function globFilter(glob: string | undefined, root: string): (path: string) => boolean {
  if (!glob) return () => true;
  const matches = globMatcher(glob);
  if (!glob.includes("/")) return (path) => matches(basename(path));
  return (path) => matches(relative(root === path ? dirname(root) : root, path).replaceAll(sep, "/"));
}
