// What a replay reports, as `--json` prints it. All text from a transcript is masked here.
import { type Finding, isVerdict, type NotChecked, type Verdict } from "../../hooks/check.ts";
import { stringOf } from "../hosts/fields.ts";
import type { Call } from "../hosts/transcript.ts";
import { MASK, type Mask } from "../text/secrets.ts";
import type { Event } from "./replay.ts";

interface Origin {
  file: string;
  session: string;
  call: string;
  tool: string;
  target?: string;
  time?: string;
}

export type Warning = Origin & Verdict & { flagged: true; findings: Finding[] };
export type Hold = Origin & { check: "guard"; flagged: true; reason: string };
export type Row = Warning | Hold | Origin & NotChecked;

/** The arguments that say best what a call was about, the most telling first. */
const TELLING_KEYS = ["command", "file_path", "filePath", "path", "url", "pattern", "query", "description", "prompt"];

export function rowsOf(event: Event, mask: Mask): Row[] {
  if (event.type !== "call" && event.type !== "result") return [];
  const notable = event.results?.filter(({ flagged }) => flagged !== false) ?? [];
  if (notable.length === 0 && event.hold === undefined) return [];

  const { file, session, call, time } = event;
  const step = event.type === "result" ? event.step : undefined;
  const target = step?.command ?? step?.target ?? targetOf(call) ?? step?.question;
  const origin: Origin = {
    file,
    session: session.id,
    call: call.id,
    tool: call.name,
    target: target && mask(target),
    time: time === undefined ? undefined : new Date(time).toISOString(),
  };
  if (event.hold !== undefined) return [{ ...origin, check: "guard", flagged: true, reason: mask(event.hold) }];

  const maskPiece = pieceMasker(step?.text ?? "", mask);
  return notable.map((result) => {
    if (!isVerdict(result)) return { ...origin, ...result, error: mask(result.error) };
    const { doubts: _, findings = [], ...verdict } = result;
    const masked = findings.map((finding) => ({ ...finding, excerpt: maskPiece(finding.excerpt) }));
    return { ...origin, ...verdict, flagged: true, findings: masked };
  });
}

export function targetOf({ input }: Call): string | undefined {
  return TELLING_KEYS.map((key) => stringOf(input[key])).find(Boolean);
}

/** A piece of a text may hold only part of a key, which has no shape to be known by. The whole text tells. */
export function pieceMasker(text: string, mask: Mask): Mask {
  const masked = mask(text);
  if (masked === text) return mask;
  const wasMasked = (word: string): boolean => text.includes(word) && !masked.includes(word);
  return (piece) => mask(piece).replace(/[^\s…]{6,}/g, (word) => wasMasked(word) ? MASK : word);
}

/** As a live warning gives it. */
export function scoreText({ score, confidence }: Verdict): string {
  return confidence === undefined ? `probability ${score.toFixed(2)}` : `confidence ${confidence.toFixed(2)}`;
}
