// `mm check` as a hook. It always exits 0: in some hosts any other code replaces the tool's output.
import { resolve } from "node:path";
import { messageOf, UserError } from "../base/errors.ts";
import { MAX_EVENT_BYTES } from "../base/limits.ts";
import { openChecks } from "../checks/open.ts";
import { answerEvent, type AnswerOptions, type HookAnswer } from "../hosts/answer.ts";
import { hostOf, parseEvent } from "../hosts/event.ts";
import { localFiles } from "../hosts/local_files.ts";
import { logRun, type Run } from "../hosts/run_log.ts";
import { plainLine } from "../text/plain.ts";
import type { Args } from "./args.ts";
import { drainStdin, EXIT, note, readStdin, writeOut } from "./stdio.ts";

/** `input` is standard input, where the caller has read it already. */
export async function runAsHook(args: Args, input?: string): Promise<number> {
  // Says how far the run got, should it fail.
  let run: Run = { result: "not checked", fault: "event" };
  try {
    const event = parseEvent(input ?? await readEvent());
    run = { ...run, host: event && hostOf(event)?.name, fault: "setup" };
    const checks = await openChecks(checkNames(args), {
      config: args.value("config"),
      threshold: args.number("threshold", { min: 0, max: 1 }),
    });
    run.fault = "event";
    // A decider file brings its own deadline, and the host ends a hook that passes the host's.
    const signal = new AbortController().signal;
    const answer = await answerEvent(event, checks, { signal, files: localFiles, isExcluded: await exclusion(args) });
    for (const { check, cause } of answer.failures) notChecked(`${check}: ${cause}`);
    if (answer.reply) writeOut(JSON.stringify(answer.reply) + "\n");
    run = runOf(answer);
  } catch (error) {
    notChecked(messageOf(error));
    if (input === undefined) await drainStdin().catch(() => {});
  }
  logRun(run);
  return EXIT.ok;
}

function readEvent(): Promise<string> {
  if (Deno.stdin.isTerminal()) throw new UserError("--hook reads an agent's event from standard input");
  return readStdin(MAX_EVENT_BYTES);
}

function checkNames({ operands, rest }: Args): string[] {
  if (operands.length === 0) throw new UserError("name a check, as in: mm check injection --hook");
  if (operands.slice(1).some((word) => word !== "-") || rest) {
    throw new UserError("a hook reads its event from standard input, and takes no file or command");
  }
  return [...new Set(operands[0].split(",").map((name) => name.trim()))];
}

async function exclusion(args: Args): Promise<AnswerOptions["isExcluded"]> {
  if (!args.has("exclude")) return undefined;
  const isExcluded = (await import("../base/exclude.ts")).excluder(args.values("exclude"));
  // The folder in Claude Code's event follows every `cd`, while globs are written for the project.
  const project = Deno.env.get("CLAUDE_PROJECT_DIR");
  return (path, cwd = ".") => isExcluded(resolve(cwd, path), cwd, project || cwd);
}

function notChecked(cause: string): void {
  note(`not checked: ${plainLine(cause, 500)}`);
}

function runOf({ host, tool, verdicts, failures }: HookAnswer): Run {
  const flagged = verdicts.filter((verdict) => verdict.flagged).map(({ check }) => check);
  const fault = failures.length > 0 ? "check" : undefined;
  if (flagged.length > 0) return { host, tool, result: "warned", checks: flagged, fault };
  if (fault) return { host, tool, result: "not checked", checks: failures.map(({ check }) => check), fault };
  return { host, tool, result: verdicts.length > 0 ? "clean" : "skipped", checks: verdicts.map(({ check }) => check) };
}
