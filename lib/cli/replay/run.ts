// `mm replay`: what the checks would have said in saved sessions.
import { dirname } from "node:path";
import { UserError } from "../../base/errors.ts";
import { Batch } from "../../checks/batch.ts";
import { readDismissed } from "../../checks/dismissed.ts";
import { fileChunks, fileFault } from "../../os/file_chunks.ts";
import { replaceFile } from "../../os/replace_file.ts";
import type { Page } from "../../replay/page/page.ts";
import { replay } from "../../replay/replay.ts";
import { rowsOf } from "../../replay/rows.ts";
import { isTranscript } from "../../replay/sources.ts";
import { Totals } from "../../replay/totals.ts";
import { jsonLine } from "../../text/plain.ts";
import { type Mask, masker, secretsIn } from "../../text/secrets.ts";
import type { Args } from "../args.ts";
import { EXIT, note, stdinChunks, writeOut } from "../stdio.ts";
import { Listing } from "./listing.ts";
import { chosenChecks, chosenSources, exclusion, sinceOf } from "./options.ts";
import { Progress } from "./progress.ts";

/** Each holds a copy of the model, and a replay should stay within 300 MB. */
const MOST_WORKERS = 4;

export async function run(args: Args): Promise<number> {
  const since = sinceOf(args);
  const mask = masker(secretsIn(Deno.env.toObject()));
  const pagePath = args.value("html");
  const page = pagePath === undefined ? undefined : await startPage(pagePath, mask);
  const { checks, options } = await chosenChecks(args);
  const sources = (await chosenSources(args)).filter(({ changed }) => changed >= since);
  const listing = args.has("json") ? undefined : new Listing(mask);
  const progress = new Progress(sources.reduce((sum, { size }) => sum + size, 0));
  const totals = new Totals();
  const batch = new Batch(options, MOST_WORKERS);

  const events = replay(sources, {
    checks,
    batch,
    since,
    open: (path) => progress.counting(path === "-" ? stdinChunks() : fileChunks(path)),
    dismissed: readDismissed(),
    isExcluded: exclusion(args),
    // A decider file brings its own deadline.
    signal: new AbortController().signal,
  });
  try {
    for await (const event of events) {
      const rows = rowsOf(event, mask);
      totals.add(event, rows);
      page?.add(event, rows);
      if (rows.length > 0 || event.type === "unread") progress.clear();
      if (event.type === "unread") note(`not checked: ${event.file}: ${event.cause}`);
      if ("session" in event) { for (const row of rows) writeOut(listing?.textOf(row, event) ?? `${jsonLine(row)}\n`); }
      progress.show(totals.calls);
    }
  } finally {
    progress.clear();
    await batch.close();
  }

  const summary = [...totals.summary(), ...totals.gaps()];
  if (listing) writeOut(`${listing.gap}${summary.join("\n")}\n`);
  else note(summary.join("; "));
  if (page) savePage(pagePath!, page.end(totals));
  if (totals.warnings + totals.held > 0) return EXIT.flagged;
  const readNothing = totals.sessions === 0 && !args.has("since");
  return totals.failed > 0 || readNothing ? EXIT.failed : EXIT.ok;
}

/** A path that will not do is refused before the work, and not after it. */
async function startPage(path: string, mask: Mask): Promise<Page> {
  if (/\.jsonl?(\.gz)?$/.test(path) || await isTranscript(path)) {
    throw new UserError(
      `--html would overwrite ${path}, which may be a transcript; give it a name such as replay.html`,
    );
  }
  if (!await Deno.stat(dirname(path)).then(({ isDirectory }) => isDirectory, () => false)) {
    throw new UserError(`cannot write ${path}: there is no such folder`);
  }
  return new (await import("../../replay/page/page.ts")).Page(mask);
}

function savePage(path: string, bytes: Uint8Array): void {
  try {
    // It quotes the sessions, which their agents keep private too.
    replaceFile(path, bytes, 0o600);
  } catch (error) {
    throw new UserError(`cannot write ${path}: ${fileFault(error).message}`);
  }
}
