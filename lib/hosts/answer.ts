// A hook without its standard streams: an event goes in, the host's reply comes out.
import { type Check, isVerdict, type Step, type Verdict } from "../../hooks/check.ts";
import { messageOf, UserError } from "../base/errors.ts";
import { isObject, type JsonObject } from "../base/json.ts";
import type { OpenCheck } from "../checks/open.ts";
import { applicable, review, type Reviewer, type ReviewOptions } from "../checks/review.ts";
import { hostOf } from "./event.ts";
import { stringOf } from "./fields.ts";
import { filesRead } from "./files_read.ts";
import type { ToolResult } from "./host.ts";
import { mm } from "./mm/events.ts";
import { sourceName, toolName } from "../../hooks/source_name.ts";

/** Reads files that an event points to. A server passes none: its callers must not choose what it opens. */
export interface LocalFiles {
  /** What the outcome check needs of a command's saved output. */
  savedOutput(path: string): Promise<Pick<Step, "digest">>;
  text(path: string): Promise<string>;
}

export interface AnswerOptions extends ReviewOptions {
  /** In place of a review on this thread. */
  review?: Reviewer;
  /** `cwd` is the agent's folder, where the event names one. */
  isExcluded?(path: string, cwd: string | undefined): boolean;
  files?: LocalFiles;
}

export interface HookAnswer {
  host: string;
  tool?: string;
  /** Absent where there is nothing to say. */
  reply?: JsonObject;
  /** One for each check that applied and gave a verdict. */
  verdicts: Verdict[];
  /** One for each check that applied and could not check. */
  failures: { check: string; cause: string }[];
}

/** Rejects with a UserError where `event` is no known agent's event, or holds no text. A failed check never rejects. */
export async function answerEvent(event: unknown, checks: OpenCheck[], options: AnswerOptions): Promise<HookAnswer> {
  const host = isObject(event) ? hostOf(event) : undefined;
  if (!isObject(event) || !host) {
    throw new UserError("the input is no hook event of mm, Claude Code, Codex, Gemini CLI, Copilot CLI or Cursor");
  }
  const result = host.resultOf(event);
  const answer: HookAnswer = { host: host.name, tool: result && toolName(result.tool), verdicts: [], failures: [] };
  const cwd = folderOf(event);
  if (!result || isExempt(result, cwd, options)) return answer;

  const { review: reviewer = review, files, isExcluded: _, ...reviewing } = options;
  const opened = applicable(checks, result);
  const results = await Promise.all(
    opened.map(async (open) => (await reviewer(await stepFor(open.check, result, files), [open], reviewing))[0]),
  );
  const source = { name: sourceName(result, cwd), mayQuote: host === mm };
  const warnings = results.flatMap((each, index) => each.flagged ? [opened[index].check.warning(each, source)] : []);
  answer.verdicts = results.filter(isVerdict);
  answer.failures = results.flatMap((each) => isVerdict(each) ? [] : [{ check: each.check, cause: each.error }]);
  if (warnings.length > 0) answer.reply = host.reply(warnings.join("\n\n"), notice(answer, source.name), event);
  return answer;
}

function folderOf({ cwd, workspace_roots }: JsonObject): string | undefined {
  return stringOf(cwd) || (Array.isArray(workspace_roots) ? stringOf(workspace_roots[0]) : undefined);
}

function isExempt(result: ToolResult, cwd: string | undefined, { isExcluded }: AnswerOptions): boolean {
  const paths = isExcluded ? filesRead(result) : [];
  return paths.length > 0 && paths.every((path) => isExcluded!(path, cwd));
}

/** Injection is about what the model saw. A check of a command's whole output reads what the host has cut off. */
async function stepFor({ streams }: Check, result: ToolResult, files: LocalFiles | undefined): Promise<Step> {
  const { savedOutput, textInTarget, ...step } = result;
  const isSaved = streams && savedOutput !== undefined;
  if (!isSaved && !textInTarget) return step;
  const path = isSaved ? savedOutput : step.target;
  if (!files || path === undefined) return { ...step, unread: "the text is in a file and not in the event" };
  try {
    return { ...step, ...isSaved ? await files.savedOutput(path) : { text: await files.text(path) } };
  } catch (error) {
    return { ...step, unread: messageOf(error) };
  }
}

function notice({ verdicts }: HookAnswer, source: string): string {
  const names = verdicts.filter(({ flagged }) => flagged).map(({ check }) => check);
  return `mm: the ${names.join(" and ")} ${names.length > 1 ? "checks" : "check"} flagged ${source}`;
}
