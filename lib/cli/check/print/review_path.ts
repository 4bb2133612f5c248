import { isAbsolute, relative, resolve, sep } from "node:path";

/** A code review knows a file by its path from the working directory, with forward slashes. One outside is absolute. */
export function reviewPath(file: string): string {
  const parts = relative(".", file).split(sep);
  return parts[0] === ".." || isAbsolute(parts.join(sep)) ? resolve(file) : parts.join("/") || ".";
}
