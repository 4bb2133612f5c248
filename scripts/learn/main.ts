// deno task measure:learn DATA: how well questions are learned from ten examples a label, through `mm eval`.
// DATA is the folder of training data. MM_TEST_BIN names an executable; else mm runs from source.
import { join, resolve } from "node:path";
import { UserError } from "../../lib/base/errors.ts";
import type { LearnedReport } from "../../lib/eval/learned_report.ts";
import { percent } from "../../lib/eval/sections.ts";
import { mean } from "../../lib/eval/statistics.ts";
import { selfCommand } from "../../lib/os/self.ts";
import { fromCaller, inTemporaryFolder, output, runScript } from "../build/tools.ts";
import { writeRows } from "../train/files.ts";
import { type Task, tasksFrom } from "./tasks.ts";

const EXAMPLES = 10;
/** Rows to test on: this many for a label, and more where that would leave a task with few. */
const TESTED = { label: 10, task: 100 };

const built = Deno.env.get("MM_TEST_BIN");
const MM = built ? [resolve(built)] : selfCommand();

async function measure({ name, texts }: Task, folder: string): Promise<string[]> {
  const [config, examples, rows] = ["decider.yaml", "examples.jsonl", "rows.jsonl"].map((file) => join(folder, file));
  const labelled = (pick: (all: string[]) => string[]): object[] =>
    [...texts].flatMap(([label, all]) => pick(all).map((text) => ({ text, label })));
  writeRows(examples, labelled((all) => all.slice(0, EXAMPLES)));
  writeRows(rows, labelled((all) => all.slice(EXAMPLES).slice(-Math.max(TESTED.label, TESTED.task / texts.size))));
  const criteria = Object.fromEntries([...texts.keys()].map((label) => [label, null]));
  Deno.writeTextFileSync(
    config,
    JSON.stringify({ decision: { questions: { q: { type: "choice", criteria, examples } } } }),
  );

  const report: LearnedReport = JSON.parse(await output([...MM, "eval", "q", rows, "--config", config, "--json"]));
  const { accuracy, calibration: { bins } } = report;
  const claimed = mean(bins.flatMap(({ rows, score }) => Array(rows).fill(score)));
  const interval = `${percent(accuracy.low)} to ${percent(accuracy.high)}`;
  return [name, String(texts.size), `${percent(accuracy.value)} (${interval})`, percent(claimed)];
}

await runScript(() =>
  inTemporaryFolder(async (folder) => {
    if (Deno.args.length !== 1) throw new UserError("Usage: deno task measure:learn DATA");
    const print = (cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);
    print(["Task", "Labels", "Accuracy (95% interval)", "Claimed"]);
    print(Array(4).fill("-"));
    for (const task of tasksFrom(fromCaller(Deno.args[0]))) print(await measure(task, folder));
  })
);
