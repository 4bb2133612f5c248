import { isVerdict, type Result } from "../../hooks/check.ts";

/** What a person is told of a result, a line for each finding. None where the text is clean. */
export function describeResult(name: string, result: Result): string[] {
  if (!isVerdict(result)) return [`not checked: ${name}: ${result.error}`];
  return (result.findings ?? []).map(({ line, score, excerpt, id }) =>
    `${name}:${line}: ${result.check} flagged (probability ${score.toFixed(2)}): ${excerpt} ` +
    `[if it is harmless: mm dismiss ${id}]`
  );
}
