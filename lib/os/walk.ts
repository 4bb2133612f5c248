// Lists a folder's files in a fixed order, as git sees them.
import { dirname, join, resolve } from "node:path";
import ignore, { type Ignore } from "ignore";
import { pathInside } from "./exclude.ts";

/** `special` is a symbolic link, a device or a pipe: a link can lead out of the folder, and the others can block. */
export type WalkEntry =
  | { kind: "file" | "excluded" | "special"; path: string }
  | { kind: "ignored"; path: string }
  | { kind: "unreadable"; path: string; error: unknown };

export interface WalkOptions {
  /** Whether .gitignore files count. They do by default. */
  gitignore?: boolean;
  /** Folders are asked about with a slash at their end. */
  isExcluded?(path: string): boolean;
}

export interface Rules {
  folder: string;
  patterns: Ignore;
}

export type FolderEntry =
  | Exclude<WalkEntry, { kind: "ignored" }>
  | { kind: "folder"; path: string; rules: Rules[] }
  | { kind: "ignored"; path: string; rules: Rules[] };

/** One level, but for `.git`, with what is left out. A subfolder comes with the rules that it inherits. */
export function* entriesOf(folder: string, inherited: Rules[], options: WalkOptions = {}): Generator<FolderEntry> {
  let entries;
  try {
    entries = [...Deno.readDirSync(folder)].sort((a, b) => a.name < b.name ? -1 : 1);
  } catch (error) {
    return yield { kind: "unreadable", path: folder, error };
  }
  const rules = options.gitignore === false ? [] : [...rulesIn(resolve(folder)), ...inherited];
  for (const { name, isDirectory, isFile } of entries) {
    if (name === ".git") continue;
    const path = join(folder, name);
    const slash = isDirectory ? "/" : "";
    if (options.isExcluded?.(path + slash)) yield { kind: "excluded", path };
    else if (isIgnored(rules, resolve(path), slash)) yield { kind: "ignored", path, rules };
    else if (isDirectory) yield { kind: "folder", path, rules };
    else yield { kind: isFile ? "file" : "special", path };
  }
}

/** The nearest file with something to say decides. */
function isIgnored(rules: Rules[], path: string, slash: string): boolean {
  for (const { folder, patterns } of rules) {
    const { ignored, unignored } = patterns.test(pathInside(folder, path) + slash);
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The rules from above `root`, up to its repository's top. A folder that was asked for by name is never ignored. */
export function inheritedRules(root: string): Rules[] {
  const rules: Rules[] = [];
  for (let folder = root; !statOf(join(folder, ".git")); rules.push(...rulesIn(folder = dirname(folder)))) {
    if (folder === dirname(folder)) return [];
  }
  return rules.filter((each) => !isIgnored([each], root, "/"));
}

function rulesIn(folder: string): Rules[] {
  return [".gitignore", ".git/info/exclude"].flatMap((name) => {
    const path = join(folder, name);
    try {
      if (!statOf(path)?.isFile) return [];
      return { folder, patterns: ignore({ ignorecase: false }).add(new TextDecoder().decode(Deno.readFileSync(path))) };
    } catch {
      // Without these rules more is listed, never less.
      return [];
    }
  });
}

export function statOf(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.lstatSync(path);
  } catch {
    return undefined;
  }
}
