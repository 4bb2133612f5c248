// Where a path really leads. Tools act on the resolved path, so what was approved is what is touched.
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { UserError } from "../../base/errors.ts";
import type { ToolContext } from "./tool.ts";

const MAX_LINKS = 40;

/** Resolves every symbolic link, also in a path that does not exist yet and in a link to one. */
export function realPath(path: string, links: number = 0): string {
  if (links > MAX_LINKS) throw new UserError(`${path} is a loop of symbolic links`);
  try {
    return Deno.realPathSync(path);
  } catch {
    if (dirname(path) === path) return path;
  }
  const folder = realPath(dirname(path), links);
  const entry = join(folder, basename(path));
  const target = linkTarget(entry);
  return target === undefined ? entry : realPath(resolve(folder, target), links + 1);
}

function linkTarget(path: string): string | undefined {
  try {
    return Deno.readLinkSync(path);
  } catch {
    return undefined;
  }
}

/** A path as a model or a rule gives it, `~` included. */
export function resolvePath(cwd: string, path: string): string {
  const home = Deno.env.get("HOME") ?? Deno.env.get("USERPROFILE");
  return realPath(resolve(cwd, home && /^~(\/|$)/.test(path) ? home + path.slice(1) : path));
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** A resolved path, relative where it is inside the working directory. */
export function shownPath(cwd: string, path: string): string {
  const root = realPath(cwd);
  return isInside(root, path) ? relative(root, path).replaceAll(sep, "/") || "." : path;
}

/** Resolves a path for reading, which needs approval outside the working directory. */
export async function readablePath(given: string, context: ToolContext): Promise<string> {
  const path = resolvePath(context.cwd, given);
  if (!isInside(realPath(context.cwd), path)) {
    await context.approve({ kind: "path", value: path }, `read ${path}, outside the working directory`);
  }
  return path;
}
