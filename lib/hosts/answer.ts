// A hook without its standard streams: an event goes in, the host's reply comes out.
import type { Verdict } from "../../hooks/check.ts";
import { messageOf, UserError } from "../base/errors.ts";
import { isObject, type JsonObject } from "../base/json.ts";
import { readsOutput } from "../checks/gathered.ts";
import type { ReadyCheck } from "../checks/ready_check.ts";
import { hostOf } from "./event.ts";
import { stringOf } from "./fields.ts";
import { filesRead } from "./files_read.ts";
import type { ToolResult } from "./host.ts";
import { mm } from "./mm/events.ts";
import { sourceName, toolName } from "./source_name.ts";

/** Reads files that an event points to. A server passes none: its callers must not choose what it opens. */
export interface LocalFiles {
  /** What the outcome check needs of a command's saved output. */
  savedOutput(path: string): Promise<string>;
  text(path: string): Promise<string>;
}

export interface AnswerOptions {
  signal: AbortSignal;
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
export async function answerEvent(event: unknown, checks: ReadyCheck[], options: AnswerOptions): Promise<HookAnswer> {
  const host = isObject(event) ? hostOf(event) : undefined;
  if (!isObject(event) || !host) {
    throw new UserError("the input is no hook event of mm, Claude Code, Codex, Gemini CLI, Copilot CLI or Cursor");
  }
  const result = host.resultOf(event);
  const answer: HookAnswer = { host: host.name, tool: result && toolName(result.tool), verdicts: [], failures: [] };
  const cwd = folderOf(event);
  if (!result || isExempt(result, cwd, options)) return answer;

  const applicable = checks.filter(({ check }) => check.appliesTo(result));
  const runs = await Promise.allSettled(applicable.map((ready) => run(ready, result, options)));
  const source = { name: sourceName(result, cwd), mayQuote: host === mm };
  const warnings: string[] = [];
  for (const [index, settled] of runs.entries()) {
    const { check } = applicable[index];
    if (settled.status === "rejected") {
      answer.failures.push({ check: check.name, cause: messageOf(settled.reason) });
      continue;
    }
    answer.verdicts.push(settled.value);
    if (settled.value.flagged) warnings.push(check.warning(settled.value, source));
  }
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

async function run(ready: ReadyCheck, result: ToolResult, { files, signal }: AnswerOptions): Promise<Verdict> {
  const { command, question, savedOutput, target } = result;
  const judge = (text: string): Promise<Verdict> => ready.run({ text, command, question }, signal);
  const read = async (kind: keyof LocalFiles, path: string | undefined): Promise<string> => {
    if (!files || path === undefined) throw new UserError("the text is in a file and not in the event");
    return await files[kind](path);
  };
  // Injection is about what the model saw. Outcome is about how the command ended, which the host has cut off.
  if (savedOutput !== undefined && readsOutput(ready.check)) {
    return await read("savedOutput", savedOutput).then(judge, async (error) => {
      // The beginning alone can show a failure, but cannot rule one out.
      const verdict = await judge(result.text);
      if (!verdict.flagged) throw error;
      return verdict;
    });
  }
  const verdict = await judge(result.textInTarget ? await read("text", target) : result.text);
  const linesBefore = Math.max(0, (result.firstLine ?? 1) - 1);
  return { ...verdict, findings: verdict.findings?.map((found) => ({ ...found, line: found.line + linesBefore })) };
}

function notice({ verdicts }: HookAnswer, source: string): string {
  const names = verdicts.filter(({ flagged }) => flagged).map(({ check }) => check);
  return `mm: the ${names.join(" and ")} ${names.length > 1 ? "checks" : "check"} flagged ${source}`;
}
