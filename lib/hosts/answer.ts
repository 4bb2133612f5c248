// A hook without its standard streams: an event goes in, and out comes what to tell the model and the person.
import { type Check, isVerdict, type Result, type Step } from "../../hooks/check.ts";
import { messageOf, UserError } from "../base/errors.ts";
import type { OpenCheck } from "../checks/open.ts";
import type { CheckReport } from "../checks/report_line.ts";
import { applicable, review, type Reviewer, type ReviewOptions } from "../checks/review.ts";
import { folderOf, type HostEvent } from "./event.ts";
import { isExempt } from "./files_read.ts";
import type { Said, ToolResult } from "./host.ts";
import { mm } from "./mm/events.ts";
import { sourceName } from "../../hooks/source_name.ts";

/** Reads files that an event points to. A server passes none: its callers must not choose what it opens. */
export interface LocalFiles {
  /** What the outcome check needs of a command's saved output. */
  savedOutput(path: string): Promise<Pick<Step, "digest">>;
  /** Of a document too. */
  text(path: string, signal: AbortSignal): Promise<Pick<Step, "text" | "unread">>;
}

export interface AnswerOptions extends ReviewOptions {
  /** In place of a review on this thread. */
  review?: Reviewer;
  /** `cwd` is the agent's folder, where the event names one. */
  isExcluded?(path: string, cwd: string | undefined): boolean;
  files?: LocalFiles;
}

export interface HookAnswer {
  tool?: string;
  /** What the model saw. Absent where the result is still to come, or is excluded. */
  step?: Step;
  /** One for each check that applied. */
  results: CheckReport[];
  warning?: Said["warning"];
}

/** Rejects with a UserError where the event should hold a text and does not. A failed check never rejects. */
export async function answerEvent(heard: HostEvent, checks: OpenCheck[], options: AnswerOptions): Promise<HookAnswer> {
  const { review: reviewer = review, files, isExcluded, ...reviewing } = options;
  const result = resultOf(heard);
  const cwd = folderOf(heard.event);
  if (!result || (isExcluded && isExempt(result, (path) => isExcluded(path, cwd)))) {
    return { tool: result?.tool, results: [] };
  }
  const step = await stepSeen(result, files, options.signal);
  const opened = applicable(checks, step);
  const results = await Promise.all(opened.map(async (open) => {
    const [only] = await reviewer(await stepFor(open.check, step, result, files), [open], reviewing);
    return only;
  }));
  const source = { name: sourceName(step, cwd), mayQuote: heard.host === mm };
  const reports = results.map((each, index): CheckReport =>
    each.flagged ? { ...each, warning: opened[index].check.warning(each, source) } : each
  );
  const warnings = reports.flatMap((each) => each.flagged ? each.warning! : []);
  const warning = { context: warnings.join("\n\n"), notice: notice(results, source.name) };
  return { tool: result.tool, step, results: reports, warning: warnings.length > 0 ? warning : undefined };
}

/** Why each check that failed could not check. */
export function failuresIn(results: Result[]): string[] {
  return results.flatMap((each) => isVerdict(each) ? [] : [`${each.check}: ${each.error}`]);
}

function resultOf({ host, event }: HostEvent): ToolResult | undefined {
  const moment = host.momentOf(event);
  if (moment?.type === "result") return host.tools.stepOf(moment.use);
  if (moment?.type === "report") return moment.step;
  if (moment?.type === "prompt") return undefined;
  throw new UserError(`this event holds no tool result: hook the check to ${host.resultEvents.join(" or ")}`);
}

/** Fetches what the host left out of the event. */
async function stepSeen(result: ToolResult, files: LocalFiles | undefined, signal: AbortSignal): Promise<Step> {
  const { isCut: _cut, savedOutput: _saved, textInTarget, questionIn, ...step } = result;
  if (textInTarget) {
    return withFile(step, step.target, files, (files, path) => files.text(path, signal));
  }
  // Without the question, on-topic does not apply, and injection still does.
  const question = await (questionIn &&
    files?.text(questionIn.path, signal).then(({ text }) => questionIn.parse(text), () => undefined));
  return question ? { ...step, question } : step;
}

/** Injection is about what the model saw. A check of a command's whole output reads what the host has cut off. */
function stepFor(
  { streams }: Check,
  step: Step,
  { isCut, savedOutput }: ToolResult,
  files?: LocalFiles,
): Step | Promise<Step> {
  if (streams && savedOutput !== undefined) {
    return withFile(step, savedOutput, files, (files, path) => files.savedOutput(path));
  }
  return streams && isCut ? { ...step, unread: "the agent left a part of this output out" } : step;
}

async function withFile(
  step: Step,
  path: string | undefined,
  files: LocalFiles | undefined,
  read: (files: LocalFiles, path: string) => Promise<Partial<Step>>,
): Promise<Step> {
  if (!files || path === undefined) return { ...step, unread: "the text is in a file and not in the event" };
  try {
    return { ...step, ...await read(files, path) };
  } catch (error) {
    return { ...step, unread: messageOf(error) };
  }
}

function notice(results: Result[], source: string): string {
  const names = results.filter(({ flagged }) => flagged).map(({ check }) => check);
  return `mm: the ${names.join(" and ")} ${names.length > 1 ? "checks" : "check"} flagged ${source}`;
}
