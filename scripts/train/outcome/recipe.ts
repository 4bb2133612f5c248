import { join } from "node:path";
import { outcome } from "../../../hooks/outcome.ts";
import { Model } from "../../../lib/model/model.ts";
import { type OutcomeCalibration, outcomeInput, settledOdds } from "../../../lib/model/outcome.ts";
import { triage, type Triaged } from "../../../lib/model/triage.ts";
import { digestOutput } from "../../../lib/text/output_digest.ts";
import { knots, rawAtRate } from "../curve.ts";
import { readRows } from "../files.ts";
import type { Random } from "../random.ts";
import type { Example, Recipe, Setting } from "../recipe.ts";
import { devSplitOf, type HeldOut } from "../split.ts";
import { outcomeExamples, trainingSources } from "./examples.ts";
import { capturedRows, type Outcome, type OutcomeRow, OUTCOMES, sessionRows, writtenRows } from "./rows.ts";
import { digested, trainTriage } from "./train_triage.ts";
import { onlyRuns } from "./variants.ts";

/** The first stage has seen the examples and is too sure of them, so the encoder also gets many that it would settle. */
const PLAIN_BELOW = -5;
const PLAIN_SHARE = 0.15;
/** Where the first stage contradicts a label that it was trained on by these log-odds, the label is likely wrong. */
const MISLABELLED_FROM = 4;

const TRIAGE_SHARE = 0.6;
/** The first stage's floor lies this far, in log-odds, under all but this share of the errors that both stages catch. */
const FLOOR_MARGIN = 0.5;
const LOST_IN_TRIAGE = 0.004;
const LOWEST_FLOOR = -5;
/** The threshold lies where both hold. Each is 60% of the aim, as a margin for unseen sources. */
const FALSE_ALARMS = { sessions: 0.003, captured: 0.009 };
/** What a row of any other set counts for in the curve, which is to fit the mix of real sessions. */
const OTHER_WEIGHT = 0.1;

export const recipe: Recipe = {
  prepare({ data, work }, tokenizer, tokens, random): Example[] {
    const sources = trainingSources(data);
    const weights = trainTriage(outcomeExamples(sources, random).map(digested), random);
    Deno.writeFileSync(join(work, "assets", "triage.bin"), new Uint8Array(weights.buffer));

    // Each draw disguises and joins the rows anew.
    const examples: Example[] = [];
    for (let room = tokens; room > 0;) {
      const seen = new Set<string>();
      for (const row of random.shuffled(outcomeExamples(sources, random))) {
        const { command, lines, label } = digested(row);
        const triaged = triage(weights, command, lines);
        if (!teaches(triaged, label, random)) continue;
        const input = outcomeInput(tokenizer, triaged);
        const key = input.ids.join();
        if (seen.has(key)) continue;
        seen.add(key);
        examples.push({ label: OUTCOMES.indexOf(label), texts: [input] });
        if ((room -= input.ids.length) <= 0) break;
      }
    }
    return examples;
  },

  rows(setting, split) {
    const sets = labelledSets(setting, split);
    if (split === "choose") return sets;
    // Only the choose split's doubtful results were all read.
    const sessions = sessionRows(setting.data, split).filter(({ failed }) => !failed)
      .map((row) => ({ ...row, label: row.reading && row.reading !== "debatable" ? row.label : null }));
    return { ...sets, sessions };
  },

  calibrate(setting): OutcomeCalibration {
    const model = new Model();
    const trial = { triageFloor: LOWEST_FLOOR, triageShare: TRIAGE_SHARE };
    const scored = Object.entries(labelledSets(setting, "choose")).flatMap(([set, rows]) =>
      rows.map(({ command, output, label }) => {
        const triaged = model.triage(command, digestOutput(output).lines);
        const raw = model.rawOutcome(triaged, trial).errorOdds;
        const weight = set === "sessions" ? 1 : OTHER_WEIGHT;
        return { set, isTrue: label === "error", first: triaged.errorOdds, raw, weight };
      })
    );
    const raws = (set: string, isTrue: boolean): number[] =>
      scored.filter((row) => row.set === set && row.isTrue === isTrue).map(({ raw }) => raw);
    const alarm = Math.max(...Object.entries(FALSE_ALARMS).map(([set, rate]) => rawAtRate(raws(set, false), rate)));
    const caught = scored.filter(({ isTrue, raw }) => isTrue && raw >= alarm).map(({ first }) => -first);
    const triageFloor = Math.max(LOWEST_FLOOR, Number((-rawAtRate(caught, LOST_IN_TRIAGE) - FLOOR_MARGIN).toFixed(2)));
    for (const row of scored) if (row.first < triageFloor) row.raw = settledOdds(row.first, TRIAGE_SHARE);

    for (const [set, some] of Map.groupBy(scored, ({ set }) => set)) {
      const over = (all: number[]): string => `${all.filter((raw) => raw >= alarm).length} of ${all.length}`;
      const settled = some.filter(({ first }) => first < triageFloor).length;
      console.log(
        `${set}: caught ${over(raws(set, true))}, false alarms ${over(raws(set, false))}, settled ${settled}`,
      );
    }
    // The check's threshold is a confidence; this is the probability that has it, among three options.
    const threshold = (1 + 2 * outcome.threshold) / 3;
    return { knots: knots(scored, threshold, alarm), triageShare: TRIAGE_SHARE, triageFloor };
  },
};

function teaches({ lines, errorOdds }: Triaged, label: Outcome, random: Random): boolean {
  if (lines.length === 0 || (label === "error" ? -errorOdds : errorOdds) > MISLABELLED_FROM) return false;
  return label === "error" || errorOdds >= PLAIN_BELOW || random.chance(PLAIN_SHARE);
}

function labelledSets({ data }: Setting, split: HeldOut): Record<string, OutcomeRow[]> {
  const calls = sessionRows(data, split).filter(({ reading }) => reading !== "debatable");
  const published = readRows<OutcomeRow & { source: string }>(join(data, "outcome", "dev.jsonl.gz"));
  // No model had a part in finding these errors: the exit code, which the check never sees, is the label.
  const failed = calls.filter((row) => row.failed && row.output.trim() !== "" && onlyRuns(row))
    .map((row): OutcomeRow => row.reading ? row : { ...row, label: "error" });
  return {
    "sessions": calls.filter(({ failed }) => !failed),
    "failed-commands": failed,
    "captured": capturedRows(split),
    "published": published.filter(({ source }) => devSplitOf(source) === split),
    ...split === "choose" && { "written": writtenRows(split) },
  };
}
