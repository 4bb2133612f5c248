// What the encoder reads of a command and its output, and which lines are the evidence. Training uses this same code.
import type { CommandOutline } from "../text/command_outline.ts";
import { errorWordAt, SOME_PASSED } from "../text/error_lines.ts";
import type { Place } from "../text/lines.ts";
import type { Knots } from "./calibration.ts";
import { SEPARATOR, type Tokenizer } from "./tokenizer.ts";
import { bothEnds, type EncoderInput, joined, marked, OPENING, withoutFiller } from "./tokens.ts";
import { isEchoed, isOwnComplaint, type Triaged } from "./triage.ts";

export interface OutcomeCalibration {
  knots: Knots;
  /** How much of the first stage's log-odds is added to the encoder's. */
  triageShare: number;
  /** Below these log-odds of the first stage's, an output shows no error, without a pass through the encoder. */
  triageFloor: number;
}

/** Stands in for the encoder's log-odds on an output that the first stage has settled. */
const SETTLED = -5;

type ScoredLine = Triaged["lines"][number];

/** Marks. A command that runs something has none. After OUTPUT come those of lines with error-likeness 1 and 2. */
const SHOWN = 1;
const OWN_COMPLAINT = 2;
const OUTPUT = 3;

const COMMAND_TOKENS = 26;
const SHORTEST_PIPELINE = 6;
const OUTPUT_TOKENS = 100;
const LINE_TOKENS = 28;
/** A line without an error word is read only for its gist. */
const PLAIN_LINE_TOKENS = 16;
const SHORTEST_LINE = 8;
/** An output of no more lines than this is read whole, as far as the budget goes. */
const SHORT_OUTPUT = 7;

const MOST_FINDINGS = 5;
/** By error-likeness: from which score a line counts as evidence beside the worst one. */
const EVIDENCE_FROM = [Infinity, 1, -0.5];

export function settledOdds(triageOdds: number, triageShare: number): number {
  return SETTLED + triageShare * triageOdds;
}

export function outcomeInput(tokenizer: Tokenizer, triaged: Triaged): EncoderInput {
  return joined([
    marked([OPENING.outcome], 0),
    ...commandWords(tokenizer, triaged.command),
    marked([SEPARATOR], 0),
    ...tellingLines(tokenizer, triaged),
  ]);
}

/** The lines that show the failure, should there be one. Empty only for an output that says nothing. */
export function failureLines({ lines }: Triaged): Place[] {
  const [worst] = worstFirst(lines);
  const failing = lines.filter((line) => line === worst || line.score >= EVIDENCE_FROM[line.likeness]);
  // A bare `FAIL` says nothing beside a line that says what failed, and causes come before summaries.
  const spoken = failing.filter(({ words }) => /\s/.test(words));
  const shown = spoken.length > 0 ? spoken : failing;
  return distinct([...shown.filter((line) => line === worst), ...shown]).slice(0, MOST_FINDINGS)
    .map(({ line, start, end, words }) => ({ line, start, end, words }));
}

function worstFirst(lines: ScoredLine[]): ScoredLine[] {
  return lines.toSorted((a, b) => b.score - a.score);
}

/** The first of each set of lines that differ only in their numbers and folders. */
function distinct(lines: ScoredLine[]): ScoredLine[] {
  const shapes = lines.map(({ words }) => words.replace(/\S*\/\S*/g, "/").replace(/[1-9]\d*|0\.\d+/g, "1"));
  return lines.filter((_, index) => shapes.indexOf(shapes[index]) === index);
}

/** Where a line holds more pipelines than fit, those that run something come before those that show, and late before early. */
function commandWords(tokenizer: Tokenizer, { pipelines }: CommandOutline): EncoderInput[] {
  const ranked = pipelines.toReversed().sort((a, b) => Number(a.shows) - Number(b.shows));
  const chosen = new Set(ranked.slice(0, Math.floor(COMMAND_TOKENS / SHORTEST_PIPELINE)));
  const limit = Math.floor(COMMAND_TOKENS / chosen.size);
  return pipelines.filter((pipeline) => chosen.has(pipeline)).map(({ words, shows }, index) => {
    const spoken = withoutFiller(words.join(" ")).replace(/[-_]+/g, " ").replace(/(?<=[a-z])(?=[A-Z])/g, " ");
    return marked(tokenizer.encode(index === 0 ? spoken : `; ${spoken}`).slice(0, limit), shows ? SHOWN : 0);
  });
}

/** The worst lines, the test counts and both ends, in their own order, as far as the budget goes. */
function tellingLines(tokenizer: Tokenizer, { command, lines }: Triaged): EncoderInput[] {
  const ranked = worstFirst(lines);
  const [reports, mentions] = [2, 1].map((wanted) => ranked.filter(({ likeness }) => likeness === wanted));
  const wanted = distinct([
    ranked[0],
    lines.at(-1),
    lines.findLast(({ words }) => SOME_PASSED.test(words)),
    reports[0],
    lines.findLast(({ isTally }) => isTally),
    lines.find((line) => line.likeness > 0 && isOwnComplaint(line, command)),
    ranked[1],
    lines.at(-2),
    reports[1],
    mentions[0],
    lines[0],
    reports[2],
    lines.at(-3),
    ...ranked.slice(0, lines.length <= SHORT_OUTPUT ? SHORT_OUTPUT : 3),
  ].filter((line): line is ScoredLine => line !== undefined));

  const chosen = new Map<ScoredLine, number[]>();
  let room = OUTPUT_TOKENS;
  for (const line of wanted) {
    if (room < SHORTEST_LINE) break;
    const usual = line.likeness > 0 || line.isTally || line === ranked[0] ? LINE_TOKENS : PLAIN_LINE_TOKENS;
    const limit = Math.min(wanted.length <= 2 ? OUTPUT_TOKENS / 2 : usual, room - 1);
    const ids = lineTokens(tokenizer, line, limit);
    chosen.set(line, ids);
    room -= ids.length + 1;
  }
  return lines.filter((line) => chosen.has(line))
    .map((line) => marked([...chosen.get(line)!, SEPARATOR], markOf(line, command)));
}

/** What follows the error word comes before what leads up to it. */
function lineTokens(tokenizer: Tokenizer, { words, likeness, isTally }: ScoredLine, limit: number): number[] {
  const encode = (text: string): number[] => tokenizer.encode(withoutLogNoise(text));
  if (likeness === 0 && !isTally) return encode(words).slice(0, limit);
  const at = errorWordAt(words);
  const [lead, rest] = [encode(words.slice(0, at)), encode(words.slice(at))];
  const before = bothEnds(lead, Math.max(Math.ceil(limit / 2), limit - rest.length));
  return [...before, ...bothEnds(rest, limit - before.length)];
}

function markOf(line: ScoredLine, command: CommandOutline): number {
  if (isEchoed(line, command)) return SHOWN;
  return isOwnComplaint(line, command) ? OWN_COMPLAINT : OUTPUT + line.likeness;
}

function withoutLogNoise(line: string): string {
  return withoutFiller(
    line
      .replace(/\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ]?)?\b\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?/g, " ")
      .replace(/(?<![\w.@/~-])[~.]{0,2}\/?(?:[\w.@-]{1,60}\/){2,}/g, "/")
      // Punctuation costs a token a sign.
      .replace(/<\/?[a-z][a-z\d]{0,9}>|\\[nt]|["`_]/g, " ")
      .replace(/(?<=\d)(?:[.:]\d+)+/g, "")
      // The vocabulary has none of the marks that test runners print.
      .replace(/[✓✔✅]/gu, " pass ").replace(/[✗✘✖✕×⨯❌⛔]/gu, " fail ").replaceAll("⚠", " warn ")
      .replace(/[\u2500-\u259f\u2800-\u28ff]+/g, " ")
      .replace(/(?<=[a-z])(?=[A-Z][a-z])/g, " "),
  );
}
