// `mm eval CHECK FILE`, and `mm eval NAME --config FILE`
import { type DeciderText, openChecks, readDecider, refuseFaults } from "../../checks/open.ts";
import { buildReport } from "../../eval/report.ts";
import { runRows, savedRow, scoredRows } from "../../eval/results.ts";
import { reportText } from "../../eval/terminal.ts";
import { type Args, usageError } from "../args.ts";
import { EXIT, note } from "../stdio.ts";
import { rowsAt, wantedRatesOf } from "./inputs.ts";
import { learnedSubject, measureLearned } from "./learned.ts";
import { reporter, withProgress } from "./output.ts";

export async function run(args: Args): Promise<number> {
  const [name, path, ...others]: (string | undefined)[] = [...args.operands, ...args.rest ?? []];
  const needsRows = usageError("eval", "name one check and one file of labelled rows.");
  if (name === undefined || others.length > 0) throw needsRows;
  const config = await readDecider(args.value("config"));
  const subject = config && !args.has("scored") && await learnedSubject(name, config, path !== undefined);
  if (subject) return measureLearned(subject, path, config, args);
  if (path === undefined) throw needsRows;
  return measureCheck(name, path, config, args);
}

async function measureCheck(name: string, path: string, config: DeciderText | undefined, args: Args): Promise<number> {
  const scored = args.has("scored");
  const wantedRates = wantedRatesOf(args);
  // Another detector's scores may be on any scale.
  const threshold = args.number("threshold", scored ? { min: -Infinity, max: Infinity } : { min: 0, max: 1 });
  const [ready] = refuseFaults(await openChecks([name], { config, threshold }));

  const { file, bytes, table } = await rowsAt(path);
  const deliver = reporter(args, [bytes]);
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
  await deliver({
    json: report,
    text: (bold) => reportText(report, bold),
    page: async () => (await import("../../eval/page.ts")).reportPage(report),
    savedRows: () => results.map(savedRow),
  });
  if (report.notChecked.length === 0) return EXIT.ok;
  note(`${report.notChecked.length} of ${report.rows} rows were not checked, and count in no figure`);
  return EXIT.failed;
}
