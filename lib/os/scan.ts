// The files of a folder that a scan must read. Unlike a plain walk, it does not let the folder hide any of them.
import { basename, dirname, join, relative, resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import { pathInside } from "./exclude.ts";
import { entriesOf, inheritedRules, type Rules, statOf, type WalkEntry, type WalkOptions } from "./walk.ts";

const LISTING_MS = 30_000;
/** Files that agents load by themselves, then prose, then the rest: first where a finding is likeliest, and matters most. */
const READING_ORDER = [
  /(?:^|[\\/])(?:AGENTS|CLAUDE|GEMINI|SKILL|copilot-instructions)\.md$|\.mdc$|rules$/,
  /\.(?:mdx?|txt|rst|adoc|html?)$|README[^\\/]*$/i,
  /^/,
];

/** What is left out is listed too, a folder as one entry. */
export async function scan(root: string, options: WalkOptions): Promise<WalkEntry[]> {
  const found: WalkEntry[] = [];
  const unlisted = await namesThatAreNoText(root);

  async function visit(folder: string, rules: Rules[], tracked: Tracked): Promise<void> {
    for (const path of unlisted.get(resolve(folder)) ?? []) {
      found.push({ kind: "unreadable", path, error: new UserError("its name is not UTF-8; rename it") });
    }
    const own = folder !== root && statOf(join(folder, ".git")) ? trackedIn(folder) : tracked;
    for (const entry of entriesOf(folder, rules, options)) {
      if (entry.kind === "folder") await visit(entry.path, entry.rules, own);
      else if (entry.kind !== "ignored" || !await own(entry.path)) found.push(entry);
      else if (statOf(entry.path)?.isDirectory) await visit(entry.path, entry.rules, own);
      else found.push({ kind: statOf(entry.path)?.isFile ? "file" : "special", path: entry.path });
    }
  }

  await visit(root, options.gitignore === false ? [] : inheritedRules(resolve(root)), trackedIn(root));
  const groups = Object.groupBy(found, ({ path }) => READING_ORDER.findIndex((names) => names.test(path)));
  return READING_ORDER.flatMap((_, index) => groups[index] ?? []);
}

/** Where a link leads, if that is a file inside `root`. */
export function linkedFile(link: string, root: string): string | undefined {
  try {
    const target = Deno.realPathSync(link);
    return pathInside(Deno.realPathSync(root), target) && Deno.statSync(target).isFile ? target : undefined;
  } catch {
    return undefined;
  }
}

/** Whether git tracks this file, or a file in this folder. */
type Tracked = (path: string) => Promise<boolean>;

/** Git is asked only once something is ignored. Where it cannot answer for a repository, everything may be tracked. */
function trackedIn(folder: string): Tracked {
  let paths: Promise<Set<string> | undefined> | undefined;
  const list = async (): Promise<Set<string> | undefined> => {
    if (!hasIndex(resolve(folder))) return new Set();
    // A stranger's repository could name any program as its file monitor.
    const files = await listing("git", ["-c", "core.fsmonitor=false", "-C", folder, "ls-files", "-z"]);
    const withFolders = new Set<string>();
    for (const file of files ?? []) {
      for (let path = join(file); path !== "." && !withFolders.has(path); path = dirname(path)) withFolders.add(path);
    }
    return files && withFolders;
  };
  return async (path) => (await (paths ??= list()))?.has(relative(folder, path)) ?? true;
}

/** In a submodule or a linked work tree, `.git` is a file that points to the index. */
function hasIndex(folder: string): boolean {
  const git = statOf(join(folder, ".git"));
  if (git) return !git.isDirectory || statOf(join(folder, ".git", "index")) !== undefined;
  return folder !== dirname(folder) && hasIndex(dirname(folder));
}

/** By their folder. Deno 1 leaves such names out of a listing; later versions list them, and fail to open them. */
async function namesThatAreNoText(root: string): Promise<Map<string, string[]>> {
  if (!Deno.version.deno.startsWith("1.")) return new Map();
  const paths = await listing("find", [`${resolve(root)}/`, "-name", "*[! -~]*", "-print0"], true) ?? [];
  const lost = paths.filter((path) => basename(path).includes("\ufffd") && !statOf(path));
  return Map.groupBy(lost.map((path) => join(root, relative(root, path))), (path) => resolve(dirname(path)));
}

/** What a program lists, with a zero byte after each name. Undefined if it fails. */
async function listing(program: string, args: string[], mayFailInPart: boolean = false): Promise<string[] | undefined> {
  try {
    const signal = AbortSignal.timeout(LISTING_MS);
    const { success, stdout } = await new Deno.Command(program, { args, signal, env: { LC_ALL: "C" } }).output();
    return success || mayFailInPart ? new TextDecoder().decode(stdout).split("\0").slice(0, -1) : undefined;
  } catch {
    return undefined;
  }
}
