// Places the outcome check's threshold, the first stage's share and its floor on the choose split.
import { outcome } from "../../../hooks/outcome.ts";
import { Model } from "../../../lib/model/model.ts";
import { type OutcomeCalibration, settledOdds } from "../../../lib/model/outcome.ts";
import { digestOutput } from "../../../lib/text/output_digest.ts";
import { fitLogistic, knots, rawAtRate, type Scored } from "../curve.ts";
import type { OutcomeRow } from "./rows.ts";

/** The one that fits the labels best is taken. */
const TRIAGE_SHARES = [0.3, 0.5, 0.7, 1, 1.4];
/** The threshold lies where both hold. The second sets are made to mislead: at 1.2% there, one error in seven passed. */
const FALSE_ALARMS = [{ sets: ["sessions"], rate: 0.003 }, { sets: ["captured", "written"], rate: 0.022 }];
/** The first stage's floor lies this far, in log-odds, under all but this share of the errors that both stages catch. */
const FLOOR_MARGIN = 0.5;
const LOST_IN_TRIAGE = 0.004;
const LOWEST_FLOOR = -4;
/** Across repositories, about one error in eighty scored lower than this, and twice as many one point higher. */
const HIGHEST_FLOOR = -3;
/** What a row of any other set counts for in the curve, which is to fit the mix of real sessions. */
const OTHER_WEIGHT = 0.1;

interface Judged {
  set: string;
  isTrue: boolean;
  /** The log-odds of an error from each stage. */
  first: number;
  encoder: number;
}

export function calibrateOutcome(sets: Record<string, OutcomeRow[]>): OutcomeCalibration {
  const judged = judge(sets);
  const losses = TRIAGE_SHARES.map((share) => logLoss(added(judged, share, LOWEST_FLOOR)));
  const triageShare = TRIAGE_SHARES[losses.indexOf(Math.min(...losses))];

  const trial = added(judged, triageShare, LOWEST_FLOOR);
  const alarm = Math.max(
    ...FALSE_ALARMS.map(({ sets, rate }) =>
      rawAtRate(trial.filter(({ set, isTrue }) => !isTrue && sets.includes(set)).map(({ raw }) => raw), rate)
    ),
  );
  const caught = trial.filter(({ isTrue, raw }) => isTrue && raw >= alarm).map(({ first }) => -first);
  const safeFloor = Number((-rawAtRate(caught, LOST_IN_TRIAGE) - FLOOR_MARGIN).toFixed(2));
  const triageFloor = Math.max(LOWEST_FLOOR, Math.min(HIGHEST_FLOOR, safeFloor));

  const scored = added(judged, triageShare, triageFloor);
  for (const [set, rows] of Map.groupBy(scored, ({ set }) => set)) {
    const flagged = (wanted: boolean): string => {
      const some = rows.filter(({ isTrue }) => isTrue === wanted);
      return `${some.filter(({ raw }) => raw >= alarm).length} of ${some.length}`;
    };
    const settled = rows.filter(({ first }) => first < triageFloor).length;
    console.log(`${set}: caught ${flagged(true)}, false alarms ${flagged(false)}, settled ${settled}`);
  }
  // The check's threshold is a confidence; this is the probability that has it, among three options.
  const threshold = (1 + 2 * outcome.threshold) / 3;
  const weighted = scored.map((row) => ({ ...row, weight: row.set === "sessions" ? 1 : OTHER_WEIGHT }));
  return { knots: knots(weighted, threshold, alarm), triageShare, triageFloor };
}

function judge(sets: Record<string, OutcomeRow[]>): Judged[] {
  const model = new Model();
  return Object.entries(sets).flatMap(([set, rows]) =>
    rows.map(({ command, output, label }) => {
      const triaged = model.triage(command, digestOutput(output).lines);
      const encoder = model.rawOutcome(triaged, { triageFloor: LOWEST_FLOOR, triageShare: 0 }).errorOdds;
      return { set, isTrue: label === "error", first: triaged.errorOdds, encoder };
    })
  );
}

function added(rows: Judged[], share: number, floor: number): (Judged & Scored)[] {
  return rows.map((row) => (
    { ...row, raw: row.first < floor ? settledOdds(row.first, share) : row.encoder + share * row.first }
  ));
}

function logLoss(rows: Scored[]): number {
  const { slope, middle } = fitLogistic(rows);
  return rows.reduce(
    (sum, { raw, isTrue }) => sum + Math.log1p(Math.exp((isTrue ? -slope : slope) * (raw - middle))),
    0,
  );
}
