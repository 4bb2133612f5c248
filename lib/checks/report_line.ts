// How `mm check`, as a hook, hands its verdicts to mm's agent. They go to standard error, so they also come out of a
// script that wraps the check and reads its reply.
import type { NotChecked, Verdict } from "../../hooks/check.ts";
import { isObject, tryParseJson } from "../base/json.ts";
import { jsonLine } from "../text/plain.ts";

/** The agent sets this variable to ask for the lines. Its value is the score from which they should list doubts. */
export const REPORT_VARIABLE = "MM_REPORT_VERDICTS";
const PREFIX = "mm: verdict: ";

/** A flagged verdict comes with the warning that the model got. */
export type CheckReport = (Verdict & { warning?: string }) | NotChecked;

export function reportLine(report: CheckReport): string {
  return `${PREFIX}${jsonLine(report)}\n`;
}

export function reportIn(line: string): CheckReport | undefined {
  const report = line.startsWith(PREFIX) && tryParseJson(line.slice(PREFIX.length));
  return isObject(report) && typeof report.check === "string" ? report as unknown as CheckReport : undefined;
}
