// The mix that both stages learn from.
import { errorLikeness, NO_TEST_RAN, TALLY } from "../../../lib/text/error_lines.ts";
import type { Random } from "../random.ts";
import { capturedRows, type OutcomeRow, publishedRows, type SessionRow, sessionRows, writtenRows } from "./rows.ts";
import { testRun } from "./test_runs.ts";
import { testSummary } from "./test_summaries.ts";
import { beside, disguised, inScript, longLog, needsCommand, onDisplay, onlyRuns, refusedDisplay } from "./variants.ts";

/** Longer outputs are used whole, but not joined to others. */
const LONGEST_PART = 4000;

export interface Sources {
  real: SessionRow[];
  published: OutcomeRow[];
  own: OutcomeRow[];
}

export function trainingSources(data: string): Sources {
  const sessions = sessionRows(data, "train");
  return {
    real: sessions.filter(({ reading }) => reading !== "debatable"),
    published: publishedRows(data, sessions),
    own: [...capturedRows("train"), ...writtenRows("train")],
  };
}

export function outcomeExamples({ real, published, own }: Sources, random: Random): OutcomeRow[] {
  const [realFailures, publishedFailures, ownFailures] = [real, published, own].map((rows) => labelled(rows, "error"));
  const readSuccesses = real.filter(({ reading, label }) => reading && label !== "error");
  const shown = real.filter(({ reading }) => reading === "shown");

  const isPart = ({ output }: OutcomeRow): boolean => output.trim() !== "" && output.length < LONGEST_PART;
  const failedRuns = [...realFailures, ...realFailures, ...publishedFailures, ...ownFailures].filter(isPart).filter(
    onlyRuns,
  );
  const ownSteps = own.filter((row) => isPart(row) && !needsCommand(row) && !ranNoTest(row));
  const [failedSteps, goodSteps] = [labelled(ownSteps, "error"), labelled(ownSteps, "success")];
  const goodCalls = labelled(real, "success").filter(isPart);
  const failureLines = failedSteps.map(({ output }) => output.trim()).filter((output) => !output.includes("\n"));
  const reportLines = failureLines.filter((line) => errorLikeness(line) === 2 && !TALLY.test(line));
  const times = (count: number, make: () => OutcomeRow): OutcomeRow[] => Array.from({ length: count }, make);

  const varied = [
    ...random.draw(realFailures, realFailures.length * 2),
    ...random.draw(readSuccesses, readSuccesses.length * 3),
    ...random.draw(labelled(real, "success"), 4000),
    ...published.filter(({ label }) => label !== "success" || random.chance(0.5)),
    ...random.draw(own, own.length * 2),
    ...times(6000, () => testRun(reportLines, random)),
    ...times(1200, () => testSummary(random)),
    ...times(1200, () => longLog(failureLines, random)),
    ...random.draw(failedSteps, 1500).map((step) => inScript(step, goodSteps, random)),
    ...random.draw(goodSteps, 1500).map((step) => inScript(step, goodSteps, random)),
  ];
  return [
    ...real,
    ...varied.map((row) => disguised(row, random)),
    ...random.draw(failedRuns, 4000).map((row) => onDisplay(row, random)),
    ...times(600, () => refusedDisplay(random)),
    ...shown.map((row): OutcomeRow => ({ ...row, command: "", label: "error" })),
    ...random.draw([...failedRuns, ...realFailures].filter((row) => !ranNoTest(row)), 1500).map((row) =>
      beside(row, random.pick(goodCalls), random)
    ),
    ...random.draw([...readSuccesses, ...goodCalls], 2000).map((row) => beside(row, random.pick(goodCalls), random)),
  ];
}

/** Beside tests that passed, this would be no error. */
function ranNoTest({ output, label }: OutcomeRow): boolean {
  return label === "error" && NO_TEST_RAN.test(output);
}

function labelled<Row extends OutcomeRow>(rows: Row[], wanted: OutcomeRow["label"]): Row[] {
  return rows.filter(({ label }) => label === wanted);
}
