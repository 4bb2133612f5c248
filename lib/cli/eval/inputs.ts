// What the command line of `mm eval` gives to measure.
import { UserError } from "../../base/errors.ts";
import { MAX_EVAL_BYTES } from "../../base/limits.ts";
import { readAll } from "../../base/streams.ts";
import { readSmallFile } from "../../text/small_file.ts";
import { readTable, type TableRow } from "../../text/table.ts";
import { type Args, usageError } from "../args.ts";
import { stdinChunks } from "../stdio.ts";

const WANTED_RATES = [0.01, 0.02, 0.03, 0.05];

export async function rowsAt(path: string): Promise<{ file: string; bytes: Uint8Array; table: TableRow[] }> {
  if (path === "-" && Deno.stdin.isTerminal()) throw usageError("eval", "standard input is a terminal; name a file.");
  const file = path === "-" ? "standard input" : path;
  const bytes =
    await (path === "-" ? readAll(stdinChunks(), MAX_EVAL_BYTES, file) : readSmallFile(path, MAX_EVAL_BYTES));
  const table = await readTable(bytes, file);
  return { file, bytes, table };
}

export function wantedRatesOf(args: Args): number[] {
  return args.has("false-alarms") ? args.values("false-alarms").map(rateIn) : WANTED_RATES;
}

function rateIn(text: string): number {
  const rate = Number(text.replace(/%$/, "e-2") || NaN);
  if (rate >= 0 && rate < 1) return rate;
  throw new UserError(`--false-alarms takes a rate such as 1% or 0.01, not "${text}"`);
}
