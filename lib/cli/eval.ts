// `mm eval CHECK FILE`
import { existsSync, readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import { fileFault } from "../os/file_chunks.ts";
import { MAX_EVAL_BYTES } from "../base/limits.ts";
import { readAll } from "../base/streams.ts";
import { openChecks, readDecider, refuseFaults } from "../checks/open.ts";
import { buildReport } from "../eval/report.ts";
import { type Result, runRows, savedRow, scoredRows } from "../eval/results.ts";
import { readTable } from "../text/table.ts";
import { reportText } from "../eval/terminal.ts";
import { replaceFile } from "../os/replace_file.ts";
import { jsonLine } from "../text/plain.ts";
import { readSmallFile } from "../text/small_file.ts";
import { type Args, usageError } from "./args.ts";
import { EXIT, note, painter, stdinChunks, writeErr, writeOut } from "./stdio.ts";

const WANTED_RATES = [0.01, 0.02, 0.03, 0.05];

export async function run(args: Args): Promise<number> {
  const [name, path, ...others] = [...args.operands, ...args.rest ?? []];
  if (path === undefined || others.length > 0) {
    throw usageError("eval", "name one check and one file of labelled rows.");
  }
  if (path === "-" && Deno.stdin.isTerminal()) throw usageError("eval", "standard input is a terminal; name a file.");
  const scored = args.has("scored");
  const wantedRates = args.has("false-alarms") ? args.values("false-alarms").map(rateIn) : WANTED_RATES;
  // Another detector's scores may be on any scale.
  const threshold = args.number("threshold", scored ? { min: -Infinity, max: Infinity } : { min: 0, max: 1 });
  const config = await readDecider(args.value("config"));
  const [ready] = refuseFaults(await openChecks([name], { config, threshold }));

  const file = path === "-" ? "standard input" : path;
  const bytes =
    await (path === "-" ? readAll(stdinChunks(), MAX_EVAL_BYTES, file) : readSmallFile(path, MAX_EVAL_BYTES));
  const table = await readTable(bytes, file);
  const [html, save] = ["html", "save"].map((flag) => outputPath(args.value(flag), bytes));
  if (html && save && resolve(html) === resolve(save)) throw usageError("eval", "give --html and --save a file each.");
  const ownVerdicts = scored && threshold === undefined && table.some(({ fields }) => "flagged" in fields);
  const results = scored
    ? scoredRows(table, file, ready, ownVerdicts)
    : await withProgress(runRows(table, file, ready), table.length);

  const report = buildReport(results, {
    check: ready.check,
    wantedRates,
    file,
    decider: scored ? "scored" : config?.path ?? "builtin",
    threshold: ownVerdicts ? null : ready.threshold,
  });
  const paint = painter("stdout");
  try {
    if (save) write(save, results.map((result) => jsonLine(savedRow(result)) + "\n").join(""));
    if (html) write(html, (await import("../eval/page.ts")).reportPage(report));
  } finally {
    writeOut(args.has("json") ? jsonLine(report) + "\n" : reportText(report, (text) => paint("bold", text)));
  }
  if (report.notChecked.length === 0) return EXIT.ok;
  note(`${report.notChecked.length} of ${report.rows} rows were not checked, and count in no figure`);
  return EXIT.failed;
}

function rateIn(text: string): number {
  const rate = Number(text.replace(/%$/, "e-2") || NaN);
  if (rate >= 0 && rate < 1) return rate;
  throw new UserError(`--false-alarms takes a rate such as 1% or 0.01, not "${text}"`);
}

/** Finds out before the long run that a file cannot be written, or would replace the rows. */
function outputPath(path: string | undefined, rows: Uint8Array): string | undefined {
  if (path === undefined) return undefined;
  const old = existsSync(path) && statSync(path);
  writing(path, () => Deno.writeTextFileSync(path, "", { append: true }));
  if (!old) Deno.removeSync(Deno.realPathSync(path));
  // By content, since the rows may have come through a pipe, a redirection or a link.
  else if (old.isFile() && old.size === rows.length && readFileSync(path).equals(rows)) {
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
async function withProgress(source: AsyncIterable<Result>, total: number): Promise<Result[]> {
  const onTerminal = Deno.stderr.isTerminal();
  const show = (line: string): void => writeErr(onTerminal ? `\r\x1b[K${line}` : line && `${line}\n`);
  const results: Result[] = [];
  const start = performance.now();
  let shown = start;
  try {
    for await (const result of source) {
      const [done, now] = [results.push(result), performance.now()];
      if (now - shown < (onTerminal ? 100 : 10_000)) continue;
      shown = now;
      show(`mm: ${done} of ${total} rows, about ${Math.ceil((now - start) / done * (total - done) / 1000)}s left`);
    }
  } finally {
    show("");
  }
  return results;
}
