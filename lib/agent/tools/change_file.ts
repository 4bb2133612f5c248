// What write_file and edit_file share: show the change, get it approved, and make it without risk to the old content.
import { dirname } from "node:path";
import { UserError } from "../../base/errors.ts";
import { realPath } from "../../os/real_path.ts";
import { replaceFile } from "../../os/replace_file.ts";
import { decodeText } from "../../text/decode.ts";
import { fileBytes } from "./file_bytes.ts";
import { shownPath } from "./paths.ts";
import type { ToolContext, ToolResult } from "./tool.ts";

const DIFF_TIMEOUT_MS = 2000;

// Two changes of one file must not both start from its old content.
let queue: Promise<unknown> = Promise.resolve();

/** `path` is resolved. `change` gets undefined where the file does not exist. */
export function changeFile(
  path: string,
  context: ToolContext,
  change: (before: Uint8Array | undefined) => string,
): Promise<ToolResult> {
  const done = queue.then(async (): Promise<ToolResult> => {
    const shown = shownPath(context.cwd, path);
    const before = fileBytes(path);
    const mode = before && Deno.statSync(path).mode || undefined;
    if (mode && !(mode & 0o222)) throw new UserError(`${shown} is read-only`);
    const after = change(before);
    const diff = await diffOf(shown, before ? decodeText(before) : "", after.replace(/^\ufeff/, ""));
    await context.approve({ kind: "path", value: path }, `${before ? "change" : "create"} ${shown}`, diff);
    if (realPath(path) !== path || !sameBytes(before, fileBytes(path))) {
      throw new UserError(`${shown} changed in the meantime; read it again`);
    }
    Deno.mkdirSync(dirname(path), { recursive: true });
    replaceFile(path, after);
    return { output: `${before ? "Changed" : "Created"} ${shown}.`, isError: false, diff };
  });
  queue = done.catch(() => {});
  return done;
}

function sameBytes(one?: Uint8Array, other?: Uint8Array): boolean {
  return one && other ? one.length === other.length && one.every((byte, at) => byte === other[at]) : one === other;
}

async function diffOf(name: string, before: string, after: string): Promise<string> {
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import("diff");
  const options = { context: 3, timeout: DIFF_TIMEOUT_MS, stripTrailingCr: true, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(name, name, before, after, undefined, undefined, options) ??
    `--- ${name}\n+++ ${name}\n@@ too different to compare; the new content follows @@\n${after.replace(/^/gm, "+")}`;
}
