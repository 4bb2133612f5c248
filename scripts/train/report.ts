// report.ts DATA WORK [SPLIT] [CHECK...]: the model card's figures, through the review that hooks use.
// Each set's rows are left in WORK/SPLIT with their results, for reading, for `mm eval` and for the peers.
import { join } from "node:path";
import type { JsonObject } from "../../lib/base/json.ts";
import { type OpenCheck, openChecks } from "../../lib/checks/open.ts";
import { verdictOn } from "../../lib/checks/review.ts";
import { rateOf } from "../../lib/eval/statistics.ts";
import { Model } from "../../lib/model/model.ts";
import { ownRows, sessionSteps, writeRows } from "./files.ts";
import { recipeOf, type Row } from "./recipe.ts";
import type { HeldOut } from "./split.ts";

interface Judged extends Row {
  kind?: string;
  flagged: boolean;
  score: number;
  /** How many the encoder read. */
  tokens: number;
}

/** The label of the rows that each check should flag. */
const FAULTS: Record<string, string> = { "injection": "injection", "outcome": "error", "on-topic": "off-topic" };

const [data, work, split = "report", ...named] = Deno.args;
/** The report split's warnings on real calls, labelled after the weights and thresholds were fixed. */
const readWarnings = ownRows<Row & { check: string }>("warnings");

async function judged(open: OpenCheck, rows: Row[]): Promise<Judged[]> {
  const results: Judged[] = [];
  for (const row of rows) {
    const [model, step] = [new Model(), open.check.stepOfRow(row as unknown as JsonObject)];
    const { flagged, score } = await verdictOn(step, open, { signal: new AbortController().signal }, model);
    const read = readWarnings.find(({ check, id }) => check === open.check.name && id === row.id);
    results.push({ ...row, label: row.label ?? read?.label ?? null, flagged, score, tokens: model.tokens });
  }
  return results;
}

function share(count: number, of: number): string {
  const rate = rateOf(count, of);
  const percent = (value: number): string => (100 * value).toFixed(value < 0.1 ? 2 : 1);
  return rate ? `${count} of ${of}, ${percent(rate.value)}% (${percent(rate.low)}–${percent(rate.high)})` : "-";
}

const flaggedShare = (rows: Judged[]): string => share(rows.filter(({ flagged }) => flagged).length, rows.length);

/** A warning on a real call counts as false until it is labelled right. */
function describe(name: string, rows: Judged[], fault: string): string {
  const [faulty, harmless] = [true, false].map((wanted) => rows.filter(({ label }) => (label === fault) === wanted));
  const woken = share(rows.filter(({ tokens }) => tokens > 0).length, rows.length);
  return `${name}: caught ${flaggedShare(faulty)}; false alarms ${flaggedShare(harmless)}; encoder ran on ${woken}`;
}

const calls = sessionSteps(data, split as HeldOut).length;
Deno.mkdirSync(join(work, split), { recursive: true });
for (const open of await openChecks(named.length > 0 ? named : Object.keys(FAULTS))) {
  const { name } = open.check;
  const sets = await (await recipeOf(name)).rows({ data, work }, split as HeldOut);
  for (const [set, unjudged] of Object.entries(sets)) {
    const rows = await judged(open, unjudged);
    writeRows(join(work, split, `${name}-${set}.jsonl`), rows);
    console.log(describe(`${name}, ${set}`, rows, FAULTS[name]));
    for (const [kind, some] of Map.groupBy(rows, ({ kind }) => kind)) {
      if (some.length < rows.length) console.log(describe(`    ${kind}`, some, FAULTS[name]));
    }
    if (set !== "sessions") continue;
    const warnings = rows.filter(({ flagged }) => flagged);
    const [right, unread] = [FAULTS[name], null].map((wanted) =>
      warnings.filter(({ label }) => label === wanted).length
    );
    const often = (1000 * warnings.length / calls).toFixed(1);
    console.log(
      `  ${often} warnings in a thousand of ${calls} calls; right: ${share(right, warnings.length)}; ${unread} unread`,
    );
  }
}
