// The texts that `mm check` reads: standard input, files, and the files of folders.
import type { Check, Subject } from "../../../hooks/check.ts";
import { UserError } from "../../base/errors.ts";
import type { Excluder } from "../../os/exclude.ts";
import { fileChunks, fileFault } from "../../os/file_chunks.ts";
import { Gathered, readsOutput } from "../../checks/gathered.ts";
import { looksBinary, looksPacked, StreamDecoder } from "../../text/decode.ts";
import type { Args } from "../args.ts";
import { note, writeOut } from "../stdio.ts";

/** What the command line asks for. */
export interface Plan {
  args: Args;
  checks: Check[];
  /** The command to run, in place of `paths`. */
  program?: string[];
  /** `-` is standard input. */
  paths: string[];
  stdin: AsyncIterable<Uint8Array>;
}

export interface Origin {
  /** What a person is told that the input is. */
  name: string;
  file?: string;
  /** A row's own id. */
  id?: unknown;
  inFolder?: boolean;
  /** Of the command that mm ran. */
  exitCode?: number;
}

export interface Input {
  origin: Origin;
  /** Throws where this input cannot be checked. */
  subjectFor(check: Check): Subject;
}

export type SkipReason = "binary" | "ignored" | "excluded" | "special";

export function originOf(path: string): Origin {
  return path === "-" ? { name: "standard input" } : { name: path, file: path };
}

export function chunksOf(plan: Plan, path: string): AsyncIterable<Uint8Array> {
  return path === "-" ? plan.stdin : fileChunks(path);
}

export function failedInput(origin: Origin, error: unknown): Input {
  return {
    origin,
    subjectFor(): never {
      throw error;
    },
  };
}

export function gatheredInput({ args }: Plan, origin: Origin, text: Gathered, command = args.value("command")): Input {
  if (text.isBlank && !origin.inFolder) note(`${origin.name} was empty`);
  return { origin, subjectFor: (check) => ({ text: text.textFor(check), command, question: args.value("question") }) };
}

export async function* textInputs(plan: Plan, skip: (reason: SkipReason) => void): AsyncGenerator<Input> {
  const globs = plan.args.values("exclude");
  const isExcluded = globs.length > 0 ? (await import("../../os/exclude.ts")).excluder(globs) : undefined;
  for (const path of plan.paths) {
    // Globs are tried on what a folder holds. The folders above it, or its own name, must not cancel a whole scan.
    if (path !== "-" && isDirectory(path)) yield* folderInputs(plan, path, isExcluded, skip);
    else if (path !== "-" && isExcluded?.(path, ".")) {
      if (plan.args.has("tee")) { for await (const chunk of fileChunks(path)) writeOut(chunk); }
      skip("excluded");
    } else yield (await readInput(plan, path, originOf(path)))!;
  }
}

async function* folderInputs(
  plan: Plan,
  root: string,
  isExcluded: Excluder | undefined,
  skip: (reason: SkipReason) => void,
): AsyncGenerator<Input> {
  const { walk } = await import("../../os/walk.ts");
  const gitignore = !plan.args.has("no-ignore");
  for (const entry of walk(root, { gitignore, isExcluded: isExcluded && ((path) => isExcluded(path, ".", root)) })) {
    const origin = { name: entry.path, file: entry.path, inFolder: true };
    if (entry.kind === "unreadable") yield failedInput(origin, fileFault(entry.error));
    else if (entry.kind !== "file") skip(entry.kind);
    else {
      const input = await readInput(plan, entry.path, origin);
      if (input) yield input;
      else skip("binary");
    }
  }
}

function isDirectory(path: string): boolean {
  try {
    return Deno.statSync(path).isDirectory;
  } catch {
    // Reading it will give the cause.
    return false;
  }
}

/** Undefined for a binary file in a folder. */
async function readInput(plan: Plan, path: string, origin: Origin): Promise<Input | undefined> {
  const tee = plan.args.has("tee");
  const text = new Gathered(plan.checks);
  const decoder = new StreamDecoder();
  let isBinary: boolean | undefined;
  let isPacked: boolean | undefined;
  try {
    for await (const chunk of chunksOf(plan, path)) {
      isBinary ??= looksBinary(chunk);
      isPacked ??= isBinary && looksPacked(chunk);
      if (isBinary && origin.inFolder) return undefined;
      if (tee) writeOut(chunk);
      if (!text.isRefused) text.push(decoder.push(chunk), chunk.length);
      else if (!tee) break;
    }
  } catch (error) {
    if (error instanceof UserError) return failedInput(origin, error);
    throw error;
  }
  text.push(decoder.end(), 0);
  if (path === "-") await hintAtHookMode(text.whole);
  const input = gatheredInput(plan, origin, text);
  return {
    origin,
    subjectFor(check) {
      // A command may print any bytes around its error, but no verdict on an archive would mean a thing.
      if (!(readsOutput(check) ? isPacked : isBinary)) return input.subjectFor(check);
      throw new UserError("this is binary data; unpack it or convert it to text first");
    },
  };
}

async function hintAtHookMode(text: string = ""): Promise<void> {
  if (/^\s*\{/.test(text) && (await import("../../hosts/event.ts")).looksLikeEvent(text)) {
    note("this looks like a hook event, and is checked as plain text; add --hook to answer it as a hook");
  }
}
