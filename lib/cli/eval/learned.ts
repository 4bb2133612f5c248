// `mm eval` on a learned question: its own examples cross-validated, or other rows with the same labels.
import { STANDARD_CHECKS } from "../../../hooks/mod.ts";
import { UserError } from "../../base/errors.ts";
import { didYouMean } from "../../base/suggest.ts";
import type { LearnedQuestion } from "../../checks/learned_question.ts";
import { type DeciderText, openChecks, refuseFaults } from "../../checks/open.ts";
import { answeredRows, crossValidated } from "../../eval/learned_answers.ts";
import { learnedReport, savedAnswer } from "../../eval/learned_report.ts";
import { learnedOutline } from "../../eval/learned_sections.ts";
import { outlineText } from "../../eval/terminal.ts";
import { FOLDS } from "../../learn/fit.ts";
import { listOf } from "../../learn/labels.ts";
import { plainLine } from "../../text/plain.ts";
import { type Args, usageError } from "../args.ts";
import { EXIT } from "../stdio.ts";
import { rowsAt, wantedRatesOf } from "./inputs.ts";
import { reporter, withProgress } from "./output.ts";

interface Subject {
  learned: LearnedQuestion;
  /** Where the name was that of a check of the user's own. */
  checkName?: string;
}

/** Undefined where there are rows for a check, which are measured alike whoever answers it. */
export async function learnedSubject(
  name: string,
  config: DeciderText,
  hasRows: boolean,
): Promise<Subject | undefined> {
  const file = (await import("../../checks/from_file.ts")).checksFromFile(config);
  const check = file.checks.find((each) => each.name === name);
  const learned = file.learned.get(check?.questionId ?? name);
  if (hasRows && (check || !learned)) return undefined;
  const isOwn = check && !STANDARD_CHECKS.some((standard) => standard.name === name);
  if (learned) return { learned, checkName: isOwn ? name : undefined };
  const names = [...file.learned.keys()];
  const others = didYouMean(name, names) || (names.length > 0 ? ` These have some: ${listOf(names)}.` : "");
  throw new UserError(
    `${config.path} has no examples to cross-validate for "${plainLine(name, 60)}". ` +
      `Give the question examples, or name a file of labelled rows after a check.${others}`,
  );
}

export async function measureLearned(
  { learned, checkName }: Subject,
  path: string | undefined,
  config: DeciderText,
  args: Args,
): Promise<number> {
  if (!checkName && (args.has("threshold") || args.has("false-alarms"))) {
    throw usageError("eval", "--threshold and --false-alarms are for a check of your own; this is a question.");
  }
  const threshold = args.number("threshold", { min: 0, max: 1 });
  const wantedRates = wantedRatesOf(args);
  const rows = path === undefined ? undefined : await rowsAt(path);
  const deliver = reporter(args, [await learned.content(), ...rows ? [rows.bytes] : []]);
  const [open] = refuseFaults(await openChecks(checkName ? [checkName] : [], { config, threshold }));
  const answered = rows
    ? await withProgress(answeredRows(learned, rows.table, rows.file), rows.table.length)
    : await crossValidated(learned);

  const { id, question } = learned;
  const folds = rows ? null : Math.min(FOLDS, answered.length);
  const report = learnedReport(answered, { id, question, file: (rows ?? learned).file, folds, open, wantedRates });
  await deliver({
    json: report,
    text: (bold) => outlineText(learnedOutline(report), bold),
    page: async () => (await import("../../eval/page.ts")).outlinePage(learnedOutline(report)),
    savedRows: () => answered.map((row) => savedAnswer(row, question)),
  });
  return EXIT.ok;
}
