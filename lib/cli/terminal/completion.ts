// What the editor offers for `/command` and `@file`.
import { type AutocompleteItem, type AutocompleteProvider, fuzzyFilter, fuzzyMatch } from "@earendil-works/pi-tui";
import { relative, sep } from "node:path";
import { projectFiles } from "../../agent/tools/project_files.ts";
import { plainText } from "../../text/plain.ts";

const MOST_FILES = 50_000;
const MOST_OFFERED = 50;
/** How long one listing of the project serves. */
const FRESH_MS = 5000;
const WALK_MS = 2000;

export function completion(commands: AutocompleteItem[], cwd: string): AutocompleteProvider {
  let listing: { madeAt: number; paths: Promise<string[]> } | undefined;
  const filesFor = async (word: string): Promise<AutocompleteItem[]> => {
    if (!listing || Date.now() - listing.madeAt > FRESH_MS) listing = { madeAt: Date.now(), paths: pathsIn(cwd) };
    const paths = await listing.paths;
    // With a whole name typed, Enter should send the prompt.
    if (paths.includes(word) && !word.endsWith("/")) return [];
    return fuzzyFilter(paths, word, (path) => path).slice(0, MOST_OFFERED)
      .map((path) => ({ label: path, value: /\s/.test(path) ? `@"${path}"` : `@${path}` }));
  };
  return {
    async getSuggestions(lines, row, column) {
      const before = lines[row].slice(0, column);
      if (row === 0 && /^\/[a-z]*$/.test(before)) {
        return { prefix: before, items: commands.filter(({ value }) => value.startsWith(before)) };
      }
      const prefix = before.match(/(?<!\S)@\S*$/)?.[0];
      return prefix && !lines[0].startsWith("!") ? { prefix, items: await filesFor(prefix.slice(1)) } : null;
    },

    applyCompletion(lines, row, column, { value }, prefix) {
      // Keys that come in a burst outrun the list.
      const stillFits = prefix.startsWith("/") ? value.startsWith(prefix) : fuzzyMatch(prefix, value).matches;
      if (!stillFits) return { lines, cursorLine: row, cursorCol: column };
      const done = lines[row].slice(0, column - prefix.length) + value + (value.endsWith("/") ? "" : " ");
      return { lines: lines.with(row, done + lines[row].slice(column)), cursorLine: row, cursorCol: done.length };
    },
  };
}

/** The top levels first, so a tree that is too large loses its depths. */
async function pathsIn(cwd: string): Promise<string[]> {
  const paths: string[] = [];
  try {
    for await (const { path, kind } of projectFiles(cwd, AbortSignal.timeout(WALK_MS))) {
      const name = relative(cwd, path).replaceAll(sep, "/") + (kind === "folder" ? "/" : "");
      if (plainText(name) === name && !/["\n\t]/.test(name) && paths.push(name) === MOST_FILES) break;
    }
  } catch {
    // What was found in time is offered.
  }
  return paths;
}
