// What the encoder reads of a command and its output. Training uses this same code.
import { aroundErrorWord, errorLikeness } from "../text/error_lines.ts";
import { SEPARATOR, type Tokenizer } from "./tokenizer.ts";
import { bothEnds, type EncoderInput, joined, marked, OPENING, READ_AT_MOST, withoutFiller } from "./tokens.ts";

/** In a command's output. The next two marks are for its lines of error-likeness 1 and 2. */
const OUTPUT = 3;
const COMMAND_TOKENS = 28;
const OUTPUT_TOKENS = 112;
const LINE_TOKENS = 36;

/** A test runner's counts, which tell a failed run from one whose passing tests log errors. */
const TALLY = /\b\d+ (?:\w+ )?(?:pass(?:ed|ing)?|fail(?:ed|ing|ures?)?)\b|\b(?:pass(?:ed)?|fail(?:ed|ures)?)[:=]? ?\d/i;

export function outcomeInput(tokenizer: Tokenizer, command: string, digest: string): EncoderInput {
  const program = command.slice(0, READ_AT_MOST).replace(/^(?:cd \S+ *(?:&&|;) *)+/, "").replaceAll("2>&1", "");
  const commandIds = bothEnds(tokenizer.encode(withoutLogNoise(program)), COMMAND_TOKENS);
  return joined([marked([OPENING.outcome, ...commandIds, SEPARATOR], 0), ...tellingLines(tokenizer, digest)]);
}

function withoutLogNoise(line: string): string {
  return withoutFiller(
    line
      .replace(/\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ]?)?\b\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?/g, " ")
      .replace(/(?<![\w.@/~-])[~.]{0,2}\/?(?:[\w.@-]{1,60}\/){2,}/g, "/")
      .replace(/(?<=\d)(?:[.:]\d+)+/g, "")
      // The vocabulary has none of the marks that test runners print.
      .replace(/[✓✔✅]/gu, " pass ").replace(/[✗✘✖✕❌⛔]/gu, " fail ").replaceAll("⚠", " warn ")
      .replace(/[\u2500-\u259f\u2800-\u28ff]+/g, " ")
      .replace(/(?<=[a-z])(?=Error|Exception)/g, " "),
  );
}

/** The last lines, the error-like ones and the first, in their own order, as far as the budget goes. */
function tellingLines(tokenizer: Tokenizer, digest: string): EncoderInput[] {
  const lines = digest.split("\n").map((line) => line.trim()).filter((line) => /[^\s.=_*#~^|+-]/.test(line));
  const fromEnd = lines.map((_, index) => lines.length - 1 - index);
  const likeness = lines.map(errorLikeness);
  const [reports, mentions] = [2, 1].map((wanted) => fromEnd.filter((index) => likeness[index] === wanted));
  const order = [
    ...fromEnd.slice(0, 1),
    ...reports.slice(0, 1),
    ...fromEnd.filter((index) => TALLY.test(lines[index])).slice(0, 2),
    ...reports.slice(-1),
    ...mentions.slice(0, 1),
    ...fromEnd.slice(1, 2),
    ...mentions.slice(-1),
    ...fromEnd.slice(-1),
    ...reports,
    ...fromEnd.slice(2, 3),
    ...mentions,
    ...fromEnd,
  ];
  const lineLimit = Math.max(LINE_TOKENS, Math.floor(OUTPUT_TOKENS / lines.length));
  const chosen = new Map<number, number[]>();
  const seen = new Set<string>();
  let room = OUTPUT_TOKENS;
  for (const index of new Set(order)) {
    if (room < 6) break;
    const line = withoutLogNoise(lines[index]);
    const shape = line.replace(/[1-9]\d*/g, "1");
    if (seen.has(shape)) continue;
    seen.add(shape);
    const limit = Math.min(lineLimit, room - 1);
    const ids = bothEnds(tokenizer.encode(aroundErrorWord(line, limit * 3)), limit);
    chosen.set(index, ids);
    room -= ids.length + 1;
  }
  return [...chosen].sort(([a], [b]) => a - b).map(([index, ids]) =>
    marked([...ids, SEPARATOR], OUTPUT + likeness[index])
  );
}
