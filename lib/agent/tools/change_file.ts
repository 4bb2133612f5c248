// What write_file and edit_file share: show the change, get it approved, and make it without risk to the old content.
import { dirname } from "node:path";
import { controlsWhatRuns, holdsCredentials } from "../../../hooks/sensitive_paths.ts";
import { UserError } from "../../base/errors.ts";
import { realPath } from "../../os/real_path.ts";
import { replaceFile } from "../../os/replace_file.ts";
import { fileBytes } from "./file_bytes.ts";
import { shownPath } from "./paths.ts";
import type { ToolContext, ToolResult } from "./tool.ts";

const DIFF_TIMEOUT_MS = 2000;

// Two changes of one file must not both start from its old content. Each session has its own queue, so that one's open
// question holds up no other.
const queues = new WeakMap<AbortSignal, Promise<unknown>>();

/** `path` is `given`, resolved. `change` gets the text with its byte-order mark, or undefined where there is no file. */
export function changeFile(
  { given, path }: { given: string; path: string },
  context: ToolContext,
  change: (before: string | undefined) => string,
): Promise<ToolResult> {
  const queue = queues.get(context.sessionEnd) ?? Promise.resolve();
  const done = queue.then(async (): Promise<ToolResult> => {
    const shown = shownPath(context.cwd, path);
    const bytes = fileBytes(path);
    if (bytes && !((Deno.statSync(path).mode ?? 0o222) & 0o222)) throw new UserError(`${shown} is read-only`);
    const before = bytes && strictText(bytes);
    const after = change(before);
    const diff = await diffOf(shown, before ?? "", after);
    const made = { diff, change: { path, before, after } };
    const caution = cautionAbout([path, given], context);
    const action = `${bytes ? "change" : "create"} ${shown}${caution ? `, which ${caution}` : ""}`;
    await context.approve({ kind: caution ? "sensitive path" : "path", value: path }, action, made);
    if (realPath(path) !== path || !sameBytes(bytes, fileBytes(path))) {
      throw new UserError(`${shown} changed in the meantime; read it again`);
    }
    Deno.mkdirSync(dirname(path), { recursive: true });
    replaceFile(path, after);
    return { output: `${bytes ? "Changed" : "Created"} ${shown}.`, isError: false, ...made };
  });
  queues.set(context.sessionEnd, done.catch(() => {}));
  return done;
}

export function hasOnlyCrlf(text: string): boolean {
  return text.includes("\r\n") && !/(?<!\r)\n/.test(text);
}

/** Models write LF whatever the file has. */
export function withCrlf(text: string): string {
  return text.replace(/\r?\n/g, "\r\n");
}

/** Keeps a byte-order mark, and refuses what would not be written back byte for byte. */
function strictText(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new UserError(
      "the file is not UTF-8, and writing it would change its encoding; convert it first, with iconv",
    );
  }
}

function cautionAbout(names: string[], { controlFiles }: ToolContext): string | undefined {
  if (names.some((name) => controlFiles.has(name) || controlsWhatRuns(name))) return "can make commands run later";
  return names.some(holdsCredentials) ? "may hold credentials" : undefined;
}

function sameBytes(one?: Uint8Array, other?: Uint8Array): boolean {
  return one && other ? one.length === other.length && one.every((byte, at) => byte === other[at]) : one === other;
}

export async function diffOf(name: string, ...texts: [string, string]): Promise<string> {
  const [before, after] = texts.map((text) => text.replace(/^\ufeff/, ""));
  // Carriage returns are left out only where that hides no change.
  const stripTrailingCr = texts.every(hasOnlyCrlf);
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import("diff");
  const options = { context: 3, timeout: DIFF_TIMEOUT_MS, stripTrailingCr, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(name, name, before, after, undefined, undefined, options) ??
    `--- ${name}\n+++ ${name}\n@@ too different to compare; the new content follows @@\n${after.replace(/^/gm, "+")}`;
}
