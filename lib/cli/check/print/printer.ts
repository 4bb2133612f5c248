// The one shape of an output format, and the words that the formats share.
import { type Finding, isVerdict, type Result } from "../../../../hooks/check.ts";
import { placeName } from "../../../documents/section.ts";
import { plainLine } from "../../../text/plain.ts";
import type { Origin } from "../inputs.ts";

export interface Checked {
  origin: Origin;
  /** One for each check, in their order. */
  results: Result[];
}

/** Each method gives the lines to print. */
export interface Printer {
  add(checked: Checked): string[];
  end?(): string[];
}

/** What a code review is told: a flag, or else something that was not read. */
export interface Remark {
  check: string;
  isFlag: boolean;
  message: string;
  finding?: Finding;
  /** In the input's own file. A document has no lines. */
  line?: number;
}

export function remarksOn({ origin, results }: Checked): Remark[] {
  return results.flatMap((result): Remark[] => {
    const { check } = result;
    const gap = (message: string): Remark => ({ check, isFlag: false, message: plainLine(message, 4096) });
    if (!isVerdict(result)) return [gap(`Not checked: ${origin.name}: ${result.error}`)];
    const gaps = result.incomplete ? [gap(`${origin.name} may hold more: ${result.incomplete}`)] : [];
    if (!result.flagged) return gaps;
    const flags = (result.findings ?? []).map((finding): Remark => {
      const inside = insideName(finding);
      const message = `${flagText(check, finding.score)}${
        inside && ` in ${inside}`
      }: ${finding.excerpt} [${finding.id}]`;
      return { check, isFlag: true, message, finding, line: origin.isDocument ? undefined : finding.line };
    });
    return [...flags.length > 0 ? flags : [{ check, isFlag: true, message: flagText(check, result.score) }], ...gaps];
  });
}

function flagText(check: string, score: number): string {
  return `${check} flagged (probability ${score.toFixed(2)})`;
}

/** Where in a document a finding is, such as `x/SKILL.md:4` or `page 2`. */
export function insideName(finding: Finding): string {
  const name = plainLine(placeName(finding), 400);
  return name && finding.page === undefined ? `${name}:${finding.line}` : name;
}

export function nameOf({ name }: Origin): string {
  return plainLine(name, 4096);
}

/** What stands for the path of an input that has none. */
export function streamName({ exitCode }: Origin): string {
  return exitCode === undefined ? "stdin" : "output";
}
