// `mm check` as a hook. It always exits 0: in some hosts any other code replaces the tool's output.
import { resolve } from "node:path";
import { messageOf, UserError } from "../../base/errors.ts";
import { MAX_EVENT_BYTES } from "../../base/limits.ts";
import { readAll } from "../../base/streams.ts";
import { readDismissed } from "../../checks/dismissed.ts";
import { answerEvent, type AnswerOptions, type HookAnswer } from "../../hosts/answer.ts";
import { hostOf, parseEvent } from "../../hosts/event.ts";
import { localFiles } from "../../hosts/local_files.ts";
import { logRun, type Run } from "../../hosts/run_log.ts";
import { decodeText } from "../../text/decode.ts";
import { plainLine } from "../../text/plain.ts";
import type { Args } from "../args.ts";
import { namedChecks } from "./options.ts";
import { drainStdin, EXIT, note, writeOut } from "../stdio.ts";

/** `args` is the error where the command line could not be parsed. */
export async function runAsHook(args: Args | UserError, stdin: AsyncIterable<Uint8Array>): Promise<number> {
  // Says how far the run got, should it fail.
  let run: Run = { result: "not checked", fault: "event" };
  try {
    const event = parseEvent(await readEvent(stdin));
    run = { ...run, host: event && hostOf(event)?.name, fault: "setup" };
    if (args instanceof UserError) throw args;
    if (args.rest || args.operands.slice(1).some((word) => word !== "-")) {
      throw new UserError("a hook reads its event from standard input, and takes no file or command");
    }
    const { checks } = await namedChecks(args);
    run.fault = "event";
    // A decider file brings its own deadline, and the host ends a hook that passes the host's.
    const signal = new AbortController().signal;
    const options = { signal, files: localFiles, dismissed: readDismissed(), isExcluded: await exclusion(args) };
    const answer = await answerEvent(event, checks, options);
    for (const { check, cause } of answer.failures) notChecked(`${check}: ${cause}`);
    if (answer.reply) writeOut(JSON.stringify(answer.reply) + "\n");
    run = runOf(answer);
  } catch (error) {
    notChecked(messageOf(error));
    await drainStdin().catch(() => {});
  }
  logRun(run);
  return EXIT.ok;
}

async function readEvent(stdin: AsyncIterable<Uint8Array>): Promise<string> {
  if (Deno.stdin.isTerminal()) throw new UserError("--hook reads an agent's event from standard input");
  return decodeText(await readAll(stdin, MAX_EVENT_BYTES, "the event"));
}

async function exclusion(args: Args): Promise<AnswerOptions["isExcluded"]> {
  if (!args.has("exclude")) return undefined;
  const { excluder } = await import("../../os/exclude.ts");
  const isExcluded = excluder(args.values("exclude"));
  // The folder in Claude Code's event follows every `cd`, even into a dependency. Globs are written for the project.
  const project = Deno.env.get("CLAUDE_PROJECT_DIR");
  return (path, cwd = ".") => isExcluded(resolve(cwd, path), project || cwd);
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
