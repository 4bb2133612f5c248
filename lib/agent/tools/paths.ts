// Where a path really leads. Tools act on the resolved path, so what was approved is what is touched.
import { isAbsolute, relative, resolve, sep } from "node:path";
import { holdsCredentials } from "../../../hooks/sensitive_paths.ts";
import { realPath } from "../../os/real_path.ts";
import type { ToolContext } from "./tool.ts";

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

/** Resolves a path to list or search, which needs approval outside the working directory. */
export async function listablePath(given: string, context: ToolContext): Promise<string> {
  const path = resolvePath(context.cwd, given);
  if (!isInside(realPath(context.cwd), path)) {
    await context.approve({ kind: "path", value: path }, `read ${path}, outside the working directory`);
  }
  return path;
}

/** Resolves a file to read, which also needs approval if it holds credentials. */
export async function readablePath(given: string, context: ToolContext): Promise<string> {
  const path = resolvePath(context.cwd, given);
  // A link named .env says what its target holds.
  if (!holdsCredentials(path) && !holdsCredentials(given)) return listablePath(given, context);
  await approveCredentials(path, context);
  return path;
}

export function approveCredentials(path: string, { cwd, approve }: ToolContext): Promise<void> {
  return approve({ kind: "sensitive path", value: path }, `read ${shownPath(cwd, path)}, which may hold credentials`);
}
