// Where the report of `mm eval` goes.
import { existsSync, readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { UserError } from "../../base/errors.ts";
import { fileFault } from "../../os/file_chunks.ts";
import { replaceFile } from "../../os/replace_file.ts";
import { StatusLine } from "../../os/status_line.ts";
import { jsonLine } from "../../text/plain.ts";
import { type Args, usageError } from "../args.ts";
import { note, painter, writeOut } from "../stdio.ts";

const FIRST_PROGRESS_MS = 100;
const LOG_EVERY_MS = 10_000;

/** A report in each of its forms. */
export interface Forms {
  json: object;
  text(bold: (text: string) => string): string;
  page(): Promise<string>;
  savedRows(): object[];
}

/** `inputs` are the contents of the files of labelled rows, which no output may replace. */
export function reporter(args: Args, inputs: Uint8Array[]): (forms: Forms) => Promise<void> {
  const [html, save] = ["html", "save"].map((flag) => outputPath(args.value(flag), inputs));
  if (html && save && resolve(html) === resolve(save)) throw usageError("eval", "give --html and --save a file each.");
  const paint = painter("stdout");
  return async ({ json, text, page, savedRows }) => {
    try {
      if (save) write(save, savedRows().map((row) => jsonLine(row) + "\n").join(""));
      if (html) write(html, await page());
    } finally {
      writeOut(args.has("json") ? jsonLine(json) + "\n" : text((words) => paint("bold", words)));
    }
  };
}

/** Finds out before the long run that a file cannot be written, or would replace the rows. */
function outputPath(path: string | undefined, inputs: Uint8Array[]): string | undefined {
  if (path === undefined) return undefined;
  const old = existsSync(path) && statSync(path);
  writing(path, () => Deno.writeTextFileSync(path, "", { append: true }));
  if (!old) Deno.removeSync(Deno.realPathSync(path));
  // By content, since the rows may have come through a pipe, a redirection or a link.
  else if (old.isFile() && inputs.some((rows) => old.size === rows.length && readFileSync(path).equals(rows))) {
    throw new UserError(`${path} holds the rows; write to another file`);
  }
  return path;
}

function write(path: string, text: string): void {
  writing(path, () => replaceFile(path, text));
}

function writing(path: string, work: () => void): void {
  try {
    work();
  } catch (error) {
    throw new UserError(`cannot write ${path}: ${fileFault(error).message}`);
  }
}

/** A terminal gets one line that changes; a log gets a line now and then. */
export async function withProgress<Result>(source: AsyncIterable<Result>, total: number): Promise<Result[]> {
  const status = new StatusLine(FIRST_PROGRESS_MS);
  const results: Result[] = [];
  const start = performance.now();
  let logged = start;
  try {
    for await (const result of source) {
      const [done, now] = [results.push(result), performance.now()];
      const line = `${done} of ${total} rows, about ${Math.ceil((now - start) / done * (total - done) / 1000)}s left`;
      status.show(line, done / total);
      if (now - logged < LOG_EVERY_MS || Deno.stderr.isTerminal()) continue;
      logged = now;
      note(line);
    }
  } finally {
    status.clear();
  }
  return results;
}
