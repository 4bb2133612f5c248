// Finds the lines of an output that deserve the model's attention. It only picks; the model judges.

const anyOf = (flags: string, ...patterns: string[]): RegExp => new RegExp(patterns.join("|"), flags);

/** How test runners say that they ran nothing. */
export const NO_TEST_RAN: RegExp = anyOf(
  "i",
  "\\b(?:no|0) (?:matching )?(?:test(?!s? fail)|spec|example|scenario|runs)|\\b0 (?:pass|selected)|collected 0",
  "notests|\\b(?:tests|run|total|passed):? +0\\b|executed 0|^1\\.\\.0|\\d deselected in",
);

/** A word that tools use when something goes wrong, and often when nothing does. */
export const ERROR_WORD: RegExp = anyOf(
  "i",
  "err(?:or|no|eur|ore|o\\b|\\b|_)|fail|fatal|exception|traceback|panic|abort|crash|fault\\b(?<!default)|assert",
  "critical|denied|refus|reject|forbidden|unauthori[sz]ed|unable|unavailable|unreachable|unhealthy|unresolved",
  "undefined|unknown|unexpected|unrecogni|unsupported|unsuccess|unmet|invalid|illegal|missing|mismatch|malformed",
  "corrupt|conflict|violat|cannot|can't|could ?n[o']t|did ?n[o']t|does ?n[o']t|is required|must be|usage:",
  "\\bnot (?:ok|found|permitted|allowed|defined|running|set|a\\b)|not (?:be|exist|installed|recogni)",
  "no (?:such|space|match|module)|already (?:exists|in use)|timed?[ -]?out|exceed|exhaust|expired|insufficient",
  "out of|too many|killed|terminated|broken|\\bbad\\b|g[ai]v(?:e|ing) up|roll(?:ed|ing) back|deadlock|overflow",
  "core dump|exit(?:ed with)? (?:code|status)|\\blost\\b|\\be(?:conn|addr|noent|acces)",
  // HTTP statuses.
  "\\b[45]\\d\\d:? (?:bad|not|gateway|request|auth|service)|(?:http\\S{0,4}|status|code)\\W{1,4}[45]\\d\\d\\b",
  // Other languages, and marks.
  "fehl|échec|échou|impossible|fall[oó]|falh|błąd|ошибк|прерва|не удалось",
  "错误|錯誤|失败|无法|エラー|失敗|오류|실패|[✗✘✖✕×⨯❌⛔]",
  // Some compilers and linters give only a place and a remark, or a count.
  "\\.\\w{1,6}:\\d+:\\d+: |\\b[1-9]\\d* (?:issue|offense|problem)",
  NO_TEST_RAN.source,
);

/** The same words in the shapes in which tools report, as opposed to mention, a failure. */
const ERROR_REPORT = anyOf(
  "",
  // Labels.
  "\\b(?:ERROR|ERR|FATAL|FAIL|FAILED|FAILURE|CRITICAL|PANIC)\\b|\\[error\\]|\\(fail\\)|\\.Failed$|[✗✘✖✕❌]|^× ",
  "(?:[Ee]rror|Exception|[Ff]atal|panic)(?: ?\\[?\\w{0,3}\\d+\\]?)?:|^(?:abort:|Error\\b|CONFLICT|not ok)",
  // Counts.
  "\\b[1-9]\\d* (?:\\w+ )?(?:fail(?:ed|ing|ures?)?|errors?)\\b|\\b(?:[Ff]ail(?:ed|ures?)|[Ee]rrors)[:=] ?[1-9]",
  // Fields of logs and responses.
  '(?:level|status|severity)\\W{1,4}(?:error|fatal|failed)|"error": ?(?:"[^"]|\\{|true)|"errors": ?\\[\\{',
  "HTTP\\S{0,4} [45]\\d\\d",
  // Messages of programs and of the system.
  "Traceback|[Ff]ailed (?:to|with)|[Uu]nable to|[Cc]ould not|: [Cc]annot|not found$|No such file|No space",
  "denied|refused|Segmentation|Killed|\\bE(?:CONN|ADDR|NOENT|ACCES)",
  "\\.\\w{1,6}:\\d+:\\d+: (?![Ww]arning|[Nn]ote|[Ii]nfo)",
  "^[Uu]n(?:known|recognized) (?:\\w+ )?(?:flag|option|command|field)",
);

/** A test runner's counts or verdict, which tell a failed run from one whose passing tests log errors. */
export const TALLY: RegExp = anyOf(
  "i",
  "\\b\\d+ (?:\\w+ )?(?:pass(?:ed|ing)?|fail(?:ed|ing|ures?)?)\\b|\\b(?:pass(?:ed)?|fail(?:ed|ures)?)[:=]? {0,5}\\d",
  "^ok\\b(?! \\d)|tests? passed|build succe",
);

/** A tally that shows that at least one test ran and passed. */
export const SOME_PASSED = /\b[1-9]\d* (?:\w+ )?pass|\bpass(?:ed)?[:=]? {0,5}[1-9]|^ok\b(?!.*(?:no tests|\b0 pass))/i;

/** The line of one test that began or passed, whose name may say anything. */
const PASSING_TEST = anyOf(
  "",
  "^\\s*(?:[✓✔]|\\(pass\\)|ok \\d|--- PASS|=== (?:RUN|PAUSE|CONT)|PASS\\b|\\[ +(?:OK|RUN) +\\])",
  "(?: PASSED|\\.\\.\\. ?ok|\\.Passed)(?: +\\[ *\\d+%\\]| \\(\\w+\\))?$",
);

/** 2 for a line shaped like a report of failure, 1 for one that only has such a word, else 0. */
export function errorLikeness(line: string): 0 | 1 | 2 {
  if (!ERROR_WORD.test(line) || (PASSING_TEST.test(line) && !NO_TEST_RAN.test(line))) return 0;
  return ERROR_REPORT.test(line) ? 2 : 1;
}

/** Where the word begins that makes a line error-like, or 0. */
export function errorWordAt(line: string): number {
  const report = line.search(ERROR_REPORT);
  const found = report >= 0 ? report : Math.max(0, line.search(ERROR_WORD));
  return line.slice(0, found).replace(/[a-z]{1,20}$/i, "").length;
}

/** At most `limit` characters of a line, starting shortly before its error word where that would be cut off. */
export function aroundErrorWord(line: string, limit: number): string {
  if (line.length <= limit) return line;
  const word = errorWordAt(line);
  const start = word < limit / 2 ? 0 : Math.min(word - (limit >> 2), line.length - limit);
  return line.slice(start, start + limit);
}
