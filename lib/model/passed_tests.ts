// Tests provoke errors and log them. Where the runner says that all passed, and nothing fails afterwards, its word counts.
import type { CommandOutline } from "../text/command_outline.ts";
import { SOME_PASSED } from "../text/error_lines.ts";
import type { OutputLine } from "../text/output_lines.ts";

const TEST_COMMAND = /test|spec\b|\bjest\b|\bmocha\b|\bprove\b/;
/** How runners, as opposed to the code under test, mark a failure. */
const FAILED_TEST = /\bFAIL(?:ED|URES?)?\b|^(?:not ok|\(fail\)|[✗✘✖✕×]|[1-9]\d* fail)|[Uu]nhandled/;
const FAILURE_COUNT =
  /\b[1-9]\d* (?:\w+ )?(?:fail|errors?\b)|\b(?:fail(?:ed|ures?)?|errors?|fatal)[:= ] *[1-9]|\b0 of/i;
/** Its hooks run tests too. */
const GIT = /^git\b/;
const GITS_COMPLAINT = /^(?:fatal|hint):/;
/** An echoed command or a commit's subject, which may hold any word. */
const QUOTES_ITS_INPUT = /^(?:[$>] |\[\S+ [\da-f]{7,}\])/;

export function isOneTestRun(command: CommandOutline): boolean {
  const run = programsRun(command);
  return run.length === 1 && TEST_COMMAND.test(run[0]);
}

/** Only for a line that runs nothing but tests: beside them, a build or an upload may have failed. */
export function allTestsPassed(command: CommandOutline, lines: OutputLine[]): boolean {
  const run = programsRun(command);
  if (!isOneTestRun(command) && !(run.length > 0 && run.every((words) => GIT.test(words)))) return false;
  const counts = lines.findLastIndex(countsPassed);
  const isSummary = (line: OutputLine, index: number): boolean => index >= counts - 1 || countsPassed(line);
  return counts >= 0 &&
    lines.every((line, index) =>
      !FAILED_TEST.test(line.words) && !GITS_COMPLAINT.test(line.words) &&
      !(isSummary(line, index) && FAILURE_COUNT.test(line.words)) &&
      (index <= counts || line.likeness === 0 || line.isTally || QUOTES_ITS_INPUT.test(line.words))
    );
}

function programsRun({ pipelines }: CommandOutline): string[] {
  return pipelines.filter(({ shows }) => !shows).map(({ words }) => words.join(" "));
}

function countsPassed({ isTally, words }: OutputLine): boolean {
  return isTally && /pass/i.test(words) && SOME_PASSED.test(words);
}
