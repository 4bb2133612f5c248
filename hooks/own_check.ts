// A check that a decider file defines: a question, a state, a rule for flagging and a warning.
import { UserError } from "../lib/base/errors.ts";
import type { JsonObject } from "../lib/base/json.ts";
import { orderedMap } from "../lib/base/ordered_map.ts";
import type { OwnCheckConfig } from "../lib/config/decider_file.ts";
import { sum } from "../lib/decide/answers.ts";
import { type Answer, type Questions, rounded } from "../lib/decide/decider.ts";
import { halves, type Ranking, wholeSlice, worseHalf, worstOf, worthShortening } from "../lib/decide/fit.ts";
import { type Check, type CheckContext, type Subject, textField, type Verdict } from "./check.ts";

/** Decision models read short states best, and the smallest take about a thousand tokens. */
const PIECE_LENGTH = 4000;
const PIECE_OVERLAP = 200;
const PIECES_AT_ONCE = 4;

export interface OwnCheck extends Check {
  /** The options of a choice that count towards the score. */
  options?: string[];
}

export function ownCheck(name: string, config: OwnCheckConfig, questions: Questions): OwnCheck {
  const { question: questionId = name, flagWhen, after } = config;
  const fills = (field: string): boolean => config.state.includes(`\${${field}}`);
  // A state without the text is the same for every piece of it.
  const part = fills("text") ? config.part : "start";
  const flagsLow = flagWhen.below !== undefined;
  const needed = (["command", "question"] as const).filter(fills);
  const ranking: Ranking<Verdict> = {
    severity: ({ score }) => flagsLow ? -score : score,
    flags: ({ flagged }) => flagged,
  };

  function verdictOf(answer: Answer, threshold: number): Verdict {
    const score = scoreOf(answer, flagWhen);
    const verdict = { check: name, flagged: flagsLow ? score < threshold : score >= threshold, score };
    if (answer.type === "noul") return verdict;
    const { confidence, probabilities } = answer;
    return { ...verdict, ...answer.type === "choice" && { choice: answer.choice }, confidence, probabilities };
  }

  async function judge(text: string, subject: Subject, context: CheckContext): Promise<Verdict> {
    try {
      return verdictOf(await context.ask(filled(config.state, { ...subject, text })), context.threshold);
    } catch (error) {
      if (!worthShortening(error, text)) throw error;
      if (part !== "all") return judge(halves(text)[part === "start" ? 0 : 1], subject, context);
      return worseHalf(text, (half) => judge(half, subject, context), ranking);
    }
  }

  return {
    name,
    questionId,
    question: questions[questionId],
    threshold: flagWhen.below ?? flagWhen.atLeast!,
    flagsLow,
    options: flagWhen.choice,
    subjectOfRow: (row) => ({
      text: fills("text") ? textField(row, textKey(row)) : "",
      ...Object.fromEntries(needed.map((field) => [field, textField(row, field)])),
    }),
    appliesTo: (seen) => (after?.includes(seen.kind) ?? true) && needed.every((field) => seen[field] !== undefined),
    async run(subject, context) {
      if (fills("question") && !subject.question?.trim()) throw new UserError("this check's state needs a question");
      if (filled(config.state, { ...subject }).trim() === "") {
        if (flagsLow) throw new UserError("the text is empty");
        return { check: name, flagged: false, score: 0 };
      }
      const results = orderedMap(
        piecesOf(subject.text, part),
        PIECES_AT_ONCE,
        (piece) => judge(piece, subject, context).catch((error: unknown) => ({ error })),
      );
      const verdicts: Verdict[] = [];
      const errors: unknown[] = [];
      for await (const result of results) {
        if ("error" in result) errors.push(result.error);
        else verdicts.push(result);
        // A server that is down need not be asked about every piece of a long text.
        if (errors.length === PIECES_AT_ONCE) break;
      }
      return worstOf(verdicts, errors, ranking);
    },
    warning: ({ score }, source) =>
      `WARNING (${name} check, probability ${score.toFixed(2)}): ${
        filled(config.warning, { source: source.name }).trim()
      }`,
  };
}

/** Always a probability: of the noul, of any listed option, or of the listed level and those above it. */
function scoreOf(answer: Answer, { choice, level }: OwnCheckConfig["flagWhen"]): number {
  if (answer.type === "noul") return answer.noul;
  const counted = Object.entries(answer.probabilities).filter(([key]) =>
    choice?.includes(key) ?? Number(key) >= level!
  );
  return rounded(Math.min(1, sum(counted.map(([, probability]) => probability))));
}

/** Rows for any of the standard checks serve an own check too. */
function textKey(row: JsonObject): string {
  return ["text", "output", "answer"].find((key) => key in row) ?? "text";
}

function filled(template: string, values: Record<string, string | undefined>): string {
  return template.replace(/\$\{(\w+)\}/g, (_, field: string) => values[field] ?? "");
}

function* piecesOf(text: string, part: OwnCheckConfig["part"]): Generator<string> {
  if (part === "end") return yield wholeSlice(text, -PIECE_LENGTH);
  for (let start = 0;; start += PIECE_LENGTH - PIECE_OVERLAP) {
    yield wholeSlice(text, start, start + PIECE_LENGTH);
    if (part === "start" || start + PIECE_LENGTH >= text.length) return;
  }
}
