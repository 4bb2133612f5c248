// What --exclude means, in a folder scan and in a hook alike: each glob is a line of a .gitignore file.
import { isAbsolute, parse, relative, resolve, sep } from "node:path";
import ignore from "ignore";

/** A relative `path` starts at the working directory, and globs are anchored at each of `folders` that holds it. */
export type Excluder = (path: string, ...folders: string[]) => boolean;

export function excluder(given: string[]): Excluder {
  const globs = given.flatMap(alternatives).map(anchored);
  const options = { ignorecase: false };
  const rules = ignore(options).add(globs);
  const absoluteRules = ignore(options).add(globs.filter((glob) => glob.startsWith("/")));
  return (path, ...folders) => {
    const slash = path.endsWith("/") ? "/" : "";
    const full = resolve(path);
    const fromRoot = pathInside(parse(full).root, full);
    if (fromRoot === undefined) return false;
    const names = folders.flatMap((folder) => pathInside(folder, full) ?? []);
    if (names.length === 0) return rules.ignores(fromRoot + slash);
    return names.some((name) => rules.ignores(name + slash)) || absoluteRules.ignores(fromRoot + slash);
  };
}

/** `*.{md,txt}` is two globs, as in a shell. */
function alternatives(glob: string): string[] {
  const [, before, list, after] = /^(.*?)\{([^{},]*,[^{}]*)\}(.*)$/.exec(glob) ?? [];
  return list === undefined ? [glob] : list.split(",").flatMap((word) => alternatives(before + word + after));
}

/** A .gitignore file knows neither `./` nor `../`, but a shell completes paths with them. */
function anchored(glob: string): string {
  const [, dots, below] = /^((?:\.\.?\/)+)(.*)$/.exec(glob) ?? [];
  if (dots === undefined) return glob;
  const folder = resolve(dots);
  const fromRoot = dots.includes("..") ? pathInside(parse(folder).root, folder) : undefined;
  return fromRoot === undefined ? `/${below}` : `/${fromRoot.replace(/[*?[\\]/g, "\\$&")}/${below}`;
}

/** The way from `folder` down to `path`, with forward slashes, or undefined where it is not below it. */
export function pathInside(folder: string, path: string): string | undefined {
  const parts = relative(folder, path).split(sep);
  return parts[0] === "" || parts[0] === ".." || isAbsolute(parts.join(sep)) ? undefined : parts.join("/");
}
