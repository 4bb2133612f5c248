import { join } from "node:path";
import { outcomeInput } from "../../../lib/model/outcome.ts";
import { triage, type Triaged } from "../../../lib/model/triage.ts";
import { readRows } from "../files.ts";
import type { Random } from "../random.ts";
import type { Example, Recipe, Setting } from "../recipe.ts";
import { devSplitOf, type HeldOut } from "../split.ts";
import { calibrateOutcome } from "./calibrate.ts";
import { outcomeExamples, trainingSources } from "./examples.ts";
import { capturedRows, type Outcome, type OutcomeRow, OUTCOMES, sessionRows, writtenRows } from "./rows.ts";
import { digested, trainTriage } from "./train_triage.ts";
import { onlyRuns } from "./variants.ts";

/** The first stage has seen the examples and is too sure of them, so the encoder also gets many that it would settle. */
const PLAIN_BELOW = -5;
const PLAIN_SHARE = 0.15;
/** Where the first stage contradicts a label that it was trained on by these log-odds, the label is likely wrong. */
const MISLABELLED_FROM = 4;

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

  calibrate: (setting) => calibrateOutcome(labelledSets(setting, "choose")),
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
