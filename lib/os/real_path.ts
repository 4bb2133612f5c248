import { basename, dirname, join, resolve } from "node:path";
import { UserError } from "../base/errors.ts";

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
