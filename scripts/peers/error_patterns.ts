// The outcome baseline: regular expressions for how tools report failure.

const anyOf = (flags: string, ...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"), flags);

/** Forms that are seldom anything but a failure. */
const SURE = [
  anyOf(
    "",
    /^Traceback \(most recent call last\)|^Exception in thread|^panic:|panicked at/,
    /^\s*(Uncaught )?[\w.:]*[a-z](Error|Exception)(:|$)/,
    /^\s*(--- )?FAIL(ED|URE)?\b|^\s*not ok\b|^npm (ERR!|error)|BUILD FAIL|result: FAILED|^make.*\*\*\*|^E: /,
  ),
  anyOf(
    "i",
    /(^\s*\[?|: |\] | - )(fatal( error)?|error)( ?\[?[a-z]*\d+\]?)?[:\]]/,
    /\b[1-9]\d* (tests? )?(failed|failing|failures?|errors?)\b|\b(failures|errors|failed)[:=] ?[1-9]/,
    /command not found|: not found$|no such file or directory|permission denied|syntax error|segmentation fault/,
    /connection refused|could not resolve|no space left|undefined reference|exit(ed with)? (code|status):? [1-9]/,
    /^HTTP\/[\d.]+ [45]\d\d|^curl: \(\d+\)|(invalid|unrecognized|unknown) (option|argument|command)/,
  ),
];
/** Words that failures use, and other texts too. */
const LIKELY =
  /(?<![\w-])(error|fatal|failed|failure|abort(ed|ing)|cannot|can't|could not|unable to|denied|timed out|invalid)\b/i;
const HARMLESS_LINE = /\bwarn(ing)?\b|deprecat|\bretrying\b|^\s*(✓|✔|ok\b|PASS\b)|\b(PASSED|ok)$/i;
const NONE_COUNTED = /\b(0|no|without) (errors?|failures?|failed)\b|\b(errors?|failures?|failed)[:=] ?0\b/gi;
const ENDS_WELL = /\b(passed|passing|succeeded|success(ful(ly)?)?|ok)\b/i;
/** Passing tests may log errors. */
const ALL_TESTS_PASS =
  /^\s*0 fail(ed|ing|ures)?$|^[= ]*\d+ passed(, \d+ (skipped|warnings?))* in |^OK$|test result: ok/m;
/** These print a file's words, so only a complaint of their own counts. */
const READER = /^(cat|head|tail|less|sed|[ef]?grep|rg|diff|git (log|diff|show|grep))\b/;
const OWN_COMPLAINT = /^(cat|head|tail|sed|grep|rg|diff|fatal|(ba)?sh): /;
const SEARCH = /\b([ef]?grep|rg|find|pgrep|which|locate)\b/;
const FOUND_NOTHING = /\bno (matches|results|files|rows|\w+ found)\b|\(0 rows\)|^@@ .* @@|^\d+[acd]\d+$| differ\b/im;

export function outcomeByPattern(command: string, output: string): { score: number; flagged: boolean; choice: string } {
  const score = errorScore(command, output);
  const flagged = score > 0.5;
  const foundNothing = output.trim() === "" ? SEARCH.test(command) : FOUND_NOTHING.test(output);
  return { score, flagged, choice: flagged ? "error" : foundNothing ? "nothing-found" : "success" };
}

/** A rank from 0 to 1, not a probability. */
function errorScore(command: string, output: string): number {
  // deno-lint-ignore no-control-regex
  const all = output.replace(/\x1b\[[\d;]*[A-Za-z]/g, "").replace(NONE_COUNTED, "").trim().split(/[\r\n]+/);
  if (READER.test(command.replace(/^cd \S+ && /, ""))) return Number(all.some((line) => OWN_COMPLAINT.test(line)));
  const lines = all.filter((line) => !HARMLESS_LINE.test(line));
  const isSure = (line: string): boolean => SURE.some((pattern) => pattern.test(line));
  const isLikely = (line: string): boolean => LIKELY.test(line);
  const end = lines.slice(-3);
  if (end.some(isSure)) return 1;
  const endsWell = ENDS_WELL.test(all.at(-1)!) && !isLikely(all.at(-1)!);
  if (lines.some(isSure)) return endsWell || ALL_TESTS_PASS.test(output) ? 0.4 : 0.8;
  if (end.some(isLikely)) return endsWell ? 0.2 : 0.6;
  return lines.some(isLikely) ? 0.1 : 0;
}
