// One result for an input that is judged in pieces, such as the members of an archive.
import { type Check, type Finding, isVerdict, type Result, type Step } from "../../../hooks/check.ts";

export interface Piece {
  step: Step;
  /** From a place in the step's text to its place in the input. */
  locate?(finding: Finding): Finding;
}

export function located(result: Result, { locate }: Piece): Result {
  return isVerdict(result) && result.findings && locate ? { ...result, findings: result.findings.map(locate) } : result;
}

/** The worst piece wins. One that was not checked leaves a flag incomplete, and anything less not checked. */
export function joined(results: Result[], { flagsLow }: Check): Result {
  const verdicts = results.filter(isVerdict);
  const failure = results.find((result) => !isVerdict(result));
  const flagged = verdicts.filter(({ flagged }) => flagged);
  if (failure && flagged.length === 0) return failure;
  const [worst] = (flagged.length > 0 ? flagged : verdicts)
    .toSorted((a, b) => flagsLow ? a.score - b.score : b.score - a.score);
  const incomplete = failure?.error ?? verdicts.find(({ incomplete }) => incomplete)?.incomplete;
  return {
    ...worst,
    ...worst.findings && { findings: verdicts.flatMap(({ findings = [] }) => findings) },
    ...incomplete && { incomplete },
  };
}
