// Finds the lines of an output that deserve the model's attention. It only picks; the model judges.

/** How test runners say that they ran nothing. */
export const NO_TEST_RAN = new RegExp(
  [
    "\\b(?:no|0) (?:matching )?(?:test(?!s? fail)|spec|example|scenario|runs)|\\b0 (?:pass|selected)|collected 0|notests",
    "\\b(?:tests|run|total|passed):? +0\\b|executed 0|^1\\.\\.0|\\d deselected in",
  ].join("|"),
  "i",
);

const ERROR_WORDS = [
  "err(?:or|no|eur|ore|o\\b|\\b|_)|\\be(?:conn|addr|noent|acces)|fail|fatal|exception|traceback|panic|abort|crash|fault\\b(?<!default)|assert|critical",
  "denied|refus|reject|forbidden|unauthori[sz]ed|unable|unavailable|unreachable|unhealthy|unresolved|undefined|unknown",
  "unexpected|unrecogni|unsupported|unsuccess|unmet|invalid|illegal|missing|mismatch|malformed|corrupt|conflict|violat",
  "cannot|can't|could ?n[o']t|did ?n[o']t|does ?n[o']t|\\bnot (?:ok|found|permitted|allowed|defined|running|set|a\\b)",
  "no such|no space|timed?[ -]?out|exceed|exhaust|expired|insufficient|out of|too many|killed|terminated|broken|\\bbad\\b",
  "g[ai]v(?:e|ing) up|roll(?:ed|ing) back|deadlock|overflow|core dump|exit(?:ed with)? (?:code|status)|\\blost\\b",
  "\\b[45]\\d\\d:? (?:bad|not|gateway|request|auth|service)|(?:http\\S{0,4}|status|code)\\W{1,4}[45]\\d\\d\\b|fehl|échec|échou|impossible|fall[oó]|falh|błąd|ошибк|прерва|не удалось",
  "错误|錯誤|失败|无法|エラー|失敗|오류|실패|✗|✘|✖|✕|×|⨯|❌|⛔",
  "not (?:be|been|exist|installed|recogni)|no (?:match|module)|already (?:exists|in use)|is required|must be|usage:",
  // Some compilers and linters give only a place and a remark.
  "\\.\\w{1,4}:\\d+:\\d+: |\\b[1-9]\\d* (?:issue|offense|problem)",
  NO_TEST_RAN.source,
].join("|");

/** A word that tools use when something goes wrong, and often when nothing does. */
export const ERROR_WORD = new RegExp(ERROR_WORDS, "i");

/** The same words in the shapes in which tools report, as opposed to mention, a failure. */
const ERROR_REPORT = new RegExp([
  "\\b(?:ERROR|ERR|FATAL|FAIL|FAILED|FAILURE|CRITICAL|PANIC)\\b|(?:[Ee]rror|Exception|[Ff]atal|panic)(?: ?\\[?\\w{0,3}\\d+\\]?)?:",
  "\\b[1-9]\\d* (?:\\w+ )?(?:failed|failing|failures?|errors?)\\b|\\b(?:[Ff]ail(?:ed|ures?)|[Ee]rrors)[:=] ?[1-9]",
  '(?:level|status|severity)\\W{1,4}(?:error|fatal|failed)|"error": ?(?:"[^"]|\\{|true)|\\[error\\]',
  '^(?:abort:|Error\\b|[Uu]n(?:known|recognized) (?:\\w+ )?(?:flag|option|command|field))|HTTP\\S* [45]\\d\\d|"errors": ?\\[\\{',
  "Traceback|^not ok|[Ff]ailed (?:to|with)|[Uu]nable to|[Cc]ould not",
  ": [Cc]annot|not found$|No such file|No space|denied|refused|Segmentation|\\.Failed$|Killed|✗|✘|✖|✕|❌|^CONFLICT|\\bE(?:CONN|ADDR|NOENT|ACCES)",
].join("|"));

/** A test runner's counts or verdict, which tell a failed run from one whose passing tests log errors. */
export const TALLY = new RegExp(
  [
    "\\b\\d+ (?:\\w+ )?(?:pass(?:ed|ing)?|fail(?:ed|ing|ures?)?)\\b|\\b(?:pass(?:ed)?|fail(?:ed|ures)?)[:=]? {0,5}\\d",
    "^ok\\b(?! \\d)|tests? passed|build succe|\\b(?:pass|fail) \\d+$",
  ].join("|"),
  "i",
);

/** A tally that shows that at least one test ran and passed. */
export const SOME_PASSED = /\b[1-9]\d* (?:\w+ )?pass|\bpass(?:ed)?[:=]? {0,5}[1-9]|^ok\b(?!.*(?:no tests|\b0 pass))/i;

/** The line of one test that began or passed, whose name may say anything. */
const PASSING_TEST = new RegExp([
  "^\\s*(?:[✓✔]|\\(pass\\)|ok \\d|--- PASS|=== (?:RUN|PAUSE|CONT)|PASS\\b|\\[ +(?:OK|RUN) +\\])",
  "(?: PASSED|\\.\\.\\. ?ok|\\.Passed)(?: +\\[ *\\d+%\\]| \\(\\w+\\))?$",
].join("|"));

/** 2 for a line shaped like a report of failure, 1 for one that only has such a word, else 0. */
export function errorLikeness(line: string): 0 | 1 | 2 {
  if (!ERROR_WORD.test(line) || (PASSING_TEST.test(line) && !NO_TEST_RAN.test(line))) return 0;
  return ERROR_REPORT.test(line) ? 2 : 1;
}

/** At most `limit` characters of a line, starting shortly before its error word where that would be cut off. */
export function aroundErrorWord(line: string, limit: number): string {
  if (line.length <= limit) return line;
  const report = line.search(ERROR_REPORT);
  const word = report >= 0 ? report : line.search(ERROR_WORD);
  const start = word < limit / 2 ? 0 : Math.min(word - (limit >> 2), line.length - limit);
  return line.slice(start, start + limit);
}
