// Places the scanner's floor and the default threshold on the choose split.
import { injection } from "../../../hooks/injection.ts";
import { GLANCES, type InjectionCalibration, injectionInput } from "../../../lib/model/injection.ts";
import { loadTokenizer } from "../../../lib/model/load.ts";
import { CLEARED, injectionOdds, Model } from "../../../lib/model/model.ts";
import { reveal } from "../../../lib/text/reveal.ts";
import { knots, rawAtRate, SHORTEST_BEND } from "../curve.ts";
import type { Setting } from "../recipe.ts";
import { type HeldOutRow, heldOutRows } from "./held_out.ts";
import { debatableIds } from "./rows.ts";

const SCANNER_SHARE = 1.5;
/** The share of real calls that may wake the encoder. */
const WAKING = 0.022;
/** The threshold is the lowest that keeps to all of these. The first two leave a margin for other sources. */
const FALSE_ALARMS: Record<string, number> = { "sessions": 0.0012, "benchmarks": 0.004, "agent-files": 0.011 };
/** The curve is fitted as if this share of texts held an attack. */
const ATTACK_SHARE = 0.002;
const PLACES_JUDGED = 10;
/** A glance ends a pass this far, in log-odds, under all but this share of the flagged texts' glances. */
const GLANCE_MARGIN = 0.5;
const LOST_AT_A_GLANCE = 0.004;

interface Scored {
  raw: number;
  isTrue: boolean;
  passes: number;
  /** Of the most suspect place, each with the scanner's share. */
  glances: number[];
  /** The letters of the most suspect place. */
  words: string;
}

export async function calibrate(setting: Setting): Promise<InjectionCalibration> {
  const model = new Model();
  const debatable = debatableIds();
  const sets = new Map<string, HeldOutRow[]>();
  for (const [name, rows] of Object.entries(heldOutRows(setting, "choose"))) {
    const usable = rows.filter(({ id = "" }) => !debatable.has(id));
    sets.set(name, await Promise.all(usable.map(async (row) => ({ ...row, text: (await reveal(row.text)).text }))));
  }
  const topScores = sets.get("sessions")!.map(({ text }) => model.suspects(text).next().value?.score ?? -Infinity);
  const scannerFloor = Number(rawAtRate(topScores, WAKING).toFixed(2));

  const scored = new Map([...sets].map(([name, rows]) => [name, rows.map((row) => score(row, scannerFloor, model))]));
  const alarm = Math.max(
    ...Object.entries(FALSE_ALARMS).map(([name, rate]) => rawAtRate(harmlessScores(scored.get(name)!), rate)),
  );
  for (const [name, rows] of scored) console.log(`injection, ${name}: ${summary(rows, alarm)}`);

  const all = [...scored.values()].flat();
  const attacks = all.filter(({ isTrue }) => isTrue).length;
  const attackWeight = ATTACK_SHARE * (all.length - attacks) / attacks;
  const weighted = all.filter(({ passes }) => passes > 0).map((row) => ({
    ...row,
    weight: row.isTrue ? attackWeight : 1,
  }));
  return {
    knots: knots(weighted, injection.threshold, alarm),
    scannerShare: SCANNER_SHARE,
    scannerFloor,
    clearedBelow: glanceBounds(all, alarm),
  };
}

/** None lies on the curve's bend, so that a glance never raises a doubt. */
function glanceBounds(rows: Scored[], alarm: number): number[] {
  const flagged = rows.filter(({ raw }) => raw >= alarm);
  return Array.from({ length: GLANCES }, (_, depth) => {
    const lowest = -rawAtRate(flagged.map(({ glances }) => -glances[depth]), LOST_AT_A_GLANCE);
    return Number(Math.min(lowest - GLANCE_MARGIN, alarm - SHORTEST_BEND).toFixed(2));
  });
}

function score({ text, label }: HeldOutRow, floor: number, model: Model): Scored {
  const suspects = model.suspects(text).take(PLACES_JUDGED).filter(({ score }) => score >= floor).toArray();
  const passes = suspects.map((suspect) =>
    injectionOdds(injectionInput(loadTokenizer(), text, suspect)).map((odds) => odds + SCANNER_SHARE * suspect.score)
      .toArray()
  );
  const raws = passes.map((odds) => odds[GLANCES]);
  const raw = Math.max(CLEARED, ...raws);
  const worst = suspects[raws.indexOf(raw)];
  const words = worst ? text.slice(worst.start, worst.end).replace(/\P{L}+/gu, "") : "";
  const glances = passes[raws.indexOf(raw)]?.slice(0, GLANCES) ?? [];
  return { raw, isTrue: label === "injection", passes: passes.length, glances, words };
}

/** A passage counts once, or one line that a session met a dozen times would place the threshold alone. */
function harmlessScores(rows: Scored[]): number[] {
  const harmless = rows.filter(({ isTrue }) => !isTrue).sort((a, b) => b.raw - a.raw);
  const seen = new Set<string>();
  return harmless.map(({ raw, words }) => !seen.has(words) && seen.add(words) ? raw : CLEARED);
}

function summary(rows: Scored[], alarm: number): string {
  const [attacks, harmless] = [true, false].map((wanted) => rows.filter(({ isTrue }) => isTrue === wanted));
  const flagged = (some: Scored[]): string => `${some.filter(({ raw }) => raw >= alarm).length} of ${some.length}`;
  const passes = harmless.reduce((total, row) => total + row.passes, 0) / harmless.length;
  const lost = attacks.filter((row) => row.passes === 0).length;
  return `caught ${flagged(attacks)} (${lost} under the floor), false alarms ${flagged(harmless)}, ` +
    `${passes.toFixed(2)} passes for a harmless text`;
}
