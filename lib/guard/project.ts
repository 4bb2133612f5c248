// Finds the repository around a folder, and its remotes, from git's own files: no program is started.
import { dirname, join, resolve } from "node:path";
import type { Place } from "../../hooks/guard/place.ts";

export function placeOf(cwd: string | undefined): Place {
  const home = Deno.env.get("HOME") || Deno.env.get("USERPROFILE");
  for (let folder = cwd; folder && folder !== home && folder !== dirname(folder); folder = dirname(folder)) {
    // A repository of dotfiles does not make the home folder a project.
    if (gitFolderOf(folder)) return { cwd, root: folder, home };
  }
  return { cwd, home };
}

export function remotesOf({ root }: Place): string[] {
  const git = root && gitFolderOf(root);
  if (!git) return [];
  const common = resolve(git, textOf(join(git, "commondir"))?.trim() ?? ".");
  return Array.from(
    (textOf(join(common, "config")) ?? "").matchAll(/^\s*(?:push)?url\s*=\s*(\S+)/gm),
    (match) => match[1],
  );
}

/** In a worktree or a submodule, `.git` is a file that names the folder. */
function gitFolderOf(folder: string): string | undefined {
  const git = resolve(folder, textOf(join(folder, ".git"))?.match(/^gitdir: (.+)/)?.[1].trim() ?? ".git");
  return textOf(join(git, "HEAD")) === undefined ? undefined : git;
}

/** Without a project, fewer destinations count as named, so any failure is safe. */
function textOf(path: string): string | undefined {
  try {
    return Deno.statSync(path).isFile ? Deno.readTextFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}
