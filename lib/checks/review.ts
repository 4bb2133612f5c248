// The one way from a step to its verdicts: concurrency, "the worst part wins", thresholds and "not checked".
import { type Finding, flags, type Reading, type Result, type Step, type Verdict } from "../../hooks/check.ts";
import { messageOf, UserError } from "../base/errors.ts";
import { worthShortening } from "../decide/fit.ts";
import { Model } from "../model/model.ts";
import { findingAt, inTextOrder } from "./findings.ts";
import type { OpenCheck } from "./judge.ts";

/** Narrowing asks the model several times more, so a flood of attacks must not run a hook out of time. */
const MOST_NARROWED = 40;

export interface ReviewOptions {
  signal: AbortSignal;
  /** The ids of findings that do not count. */
  dismissed?: ReadonlySet<string>;
  /** Asks for `doubts`: the places that score from here up to the threshold, and the dismissed ones. */
  doubtFrom?: number;
}

/** `review` itself, or the same on another thread. */
export type Reviewer = (step: Step, checks: OpenCheck[], options: ReviewOptions) => Promise<Result[]>;

interface Judged {
  part: unknown;
  reading: Reading;
}

interface Failed {
  error: unknown;
}

/** The checks that a hook runs after this step. */
export function applicable(checks: OpenCheck[], step: Step): OpenCheck[] {
  return checks.filter(({ check }) => check.appliesTo(step));
}

/** One result for each check. It rejects only when the signal fires. */
export const review: Reviewer = (step, checks, options) =>
  Promise.all(checks.map((open) =>
    verdictOn(step, open, options).catch((error: unknown): Result => {
      options.signal.throwIfAborted();
      return { check: open.check.name, flagged: null, error: messageOf(error) };
    })
  ));

/** One check's verdict, for a caller that wants a failure thrown. */
export async function verdictOn(
  step: Step,
  open: OpenCheck,
  options: ReviewOptions,
  model: Model = new Model(),
): Promise<Verdict> {
  const { check, judge, threshold, fault } = open;
  if (fault) throw new UserError(fault);
  options.signal.throwIfAborted();
  return await judge.inTime(options.signal, async (signal) => {
    const { judged, gaps } = await judgeParts(step, open, model, signal);
    const { readings, findings, doubts } = await evidence(judged, step, open, model, options);
    const worst = readings.reduce(
      (worse, reading) =>
        (check.flagsLow ? reading.score < worse.score : reading.score > worse.score) ? reading : worse,
      readings[0] ?? check.blank ?? { score: 0 },
    );
    const flagged = flags(check, worst, threshold);
    // What was not read may hold the very thing, so the rest cannot clear the text.
    if (!flagged && gaps.length > 0) throw gaps[0];
    const [incomplete] = gaps.map(messageOf);
    return {
      check: check.name,
      flagged,
      ...worst,
      ...check.places && { findings },
      ...incomplete && { incomplete },
      ...doubts.length > 0 && { doubts },
    };
  });
}

async function judgeParts(
  step: Step,
  open: OpenCheck,
  model: Model,
  signal: AbortSignal,
): Promise<{ judged: Judged[]; gaps: unknown[] }> {
  const { check, judge, threshold } = open;
  const patience = check.patience?.(step);
  const parts = await check.parts(step, model);
  const judged: Judged[] = [];
  const errors: unknown[] = [];
  const ask = asking(open, model, signal);
  let harmlessInARow = 0;
  let wasCutShort = false;

  const queue = (function* (): Generator<unknown> {
    let count = 0;
    for (const part of parts) {
      if (patience === undefined) {
        // A server that is down need not be asked about every piece of a long text.
        if (errors.length >= judge.atOnce) return;
      } else if (harmlessInARow >= patience || count++ === judge.mostPassages) {
        wasCutShort = harmlessInARow === 0;
        return;
      }
      yield part;
    }
  })();

  await Promise.all(Array.from({ length: judge.atOnce }, async () => {
    for (const part of queue) {
      const results = await ask(part);
      harmlessInARow++;
      for (const result of results) {
        if ("error" in result) errors.push(result.error);
        else judged.push(result);
        if ("reading" in result && flags(check, result.reading, threshold)) harmlessInARow = 0;
      }
    }
  }));
  if (step.unread !== undefined) errors.push(new UserError(step.unread));
  // Copies of a dismissed finding could else crowd out a new one.
  if (wasCutShort) errors.push(new UserError(`only the ${judge.mostPassages} most suspect passages were judged`));
  return { judged, gaps: errors };
}

/** Asks about each state once, and about shorter parts where a server refuses a long one. */
function asking(
  { check, judge }: OpenCheck,
  model: Model,
  signal: AbortSignal,
): (part: unknown) => Promise<(Judged | Failed)[]> {
  const answers = new Map<string, ReturnType<typeof judge.answer>>();
  return async function ask(part): Promise<(Judged | Failed)[]> {
    const state = check.state(part);
    try {
      if (!answers.has(state)) answers.set(state, judge.answer(part, model, signal));
      return [{ part, reading: check.read(await answers.get(state)!, part) }];
    } catch (error) {
      const shorter = worthShortening(error, state) ? check.shorter?.(part) ?? [] : [];
      if (shorter.length === 0 || check.state(shorter[0]).length >= state.length) return [{ error }];
      const results: (Judged | Failed)[] = [];
      for (const piece of shorter) results.push(...await ask(piece));
      return results;
    }
  };
}

/** A part whose findings are all dismissed no longer counts. */
async function evidence(
  judged: Judged[],
  step: Step,
  { check, judge, threshold }: OpenCheck,
  model: Model,
  { dismissed, doubtFrom = Infinity }: ReviewOptions,
): Promise<{ readings: Reading[]; findings: Finding[]; doubts: Finding[] }> {
  const readings: Reading[] = [];
  const findings: Finding[] = [];
  const doubts: Finding[] = [];
  let flaggedParts = 0;
  for (const { part, reading } of judged) {
    const isFlagged = flags(check, reading, threshold);
    // Dismissed parts count too, or the others would be cut differently, and come back under new ids.
    const narrowed = isFlagged && flaggedParts++ < MOST_NARROWED ? judge.narrowed?.(part, model, threshold) : undefined;
    const shown = isFlagged || reading.score >= doubtFrom ? narrowed ?? [part] : [];
    const places = shown.flatMap((each) => check.places?.(each) ?? []);
    const found = await Promise.all(places.map((place) => findingAt(place, reading.score, step)));
    const standing = found.filter((finding) => !dismissed?.has(finding.id) && isInScope(finding, step));
    if (found.length === 0 || standing.length > 0) readings.push(reading);
    if (isFlagged) findings.push(...standing);
    if (doubtFrom < Infinity) doubts.push(...found.filter((finding) => !isFlagged || !standing.includes(finding)));
  }
  return { readings, findings: inTextOrder(findings), doubts: inTextOrder(doubts) };
}

function isInScope({ start, end }: Finding, { only }: Step): boolean {
  return only?.some((range) => range.start < end && start < range.end) ?? true;
}
