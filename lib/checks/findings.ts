// From a place in a text to the finding that a person sees, and can dismiss.
import type { Finding, Step } from "../../hooks/check.ts";
import type { Place } from "../text/lines.ts";
import { plainLine } from "../text/plain.ts";

const EXCERPT_LENGTH = 160;
/** Too many for an attacker to find other words with the id of a dismissed finding. */
const ID_BYTES = 8;
const OUTER_MARKS = /^[ \p{P}\p{S}]+|(?<![ \p{P}\p{S}])[ \p{P}\p{S}]+$/gu;

export const FINDING_ID = new RegExp(`^[\\da-f]{${ID_BYTES * 2}}$`);

export async function findingAt({ line, start, end, words }: Place, score: number, step: Step): Promise<Finding> {
  const linesBefore = Math.max(1, step.firstLine ?? 1) - 1;
  const excerpt = plainLine(words, EXCERPT_LENGTH);
  return { line: line + linesBefore, start, end, score, excerpt, id: await idOf(words) };
}

/** A place that was judged in two halves counts once. */
export function inTextOrder(findings: Finding[]): Finding[] {
  return findings.toSorted((a, b) => a.start - b.start || b.score - a.score)
    .filter((finding, index, sorted) => finding.start !== sorted[index - 1]?.start);
}

async function idOf(words: string): Promise<string> {
  // Whether a passage takes in the marks around it, such as a closing `-->`, depends on the text that follows.
  const normalised = words.normalize().toLowerCase().replace(/\s+/g, " ").replace(OUTER_MARKS, "");
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(normalised));
  return Array.from(new Uint8Array(hash, 0, ID_BYTES), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
