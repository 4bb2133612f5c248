// `mm check` as a hook. It always exits 0: in some hosts any other code replaces the tool's output.
import { resolve } from "node:path";
import { isVerdict, type Result } from "../../../hooks/check.ts";
import { injection } from "../../../hooks/injection.ts";
import { messageOf, UserError } from "../../base/errors.ts";
import { readDismissed } from "../../checks/dismissed.ts";
import type { OpenCheck } from "../../checks/open.ts";
import { REPORT_VARIABLE, reportLine } from "../../checks/report_line.ts";
import { answerEvent, type AnswerOptions, failuresIn, type HookAnswer } from "../../hosts/answer.ts";
import { folderOf, type HostEvent } from "../../hosts/event.ts";
import { inTimeForHost } from "../../hosts/in_time.ts";
import { localFiles } from "../../hosts/local_files.ts";
import { logRun, type Run } from "../../hosts/run_log.ts";
import { toolName } from "../../../hooks/source_name.ts";
import { plainLine } from "../../text/plain.ts";
import type { Args } from "../args.ts";
import { printReply, readEvent } from "../hook_streams.ts";
import { EXIT, writeErr } from "../stdio.ts";
import { namedChecks } from "./options.ts";

/** What went wrong: `kind` is for the log, and `text` for the person. */
interface Fault {
  kind: Run["fault"];
  text: string;
}

/** `args` is the error where the command line could not be parsed. */
export async function runAsHook(args: Args | UserError, stdin: AsyncIterable<Uint8Array>): Promise<number> {
  const faults: Fault[] = [];
  const failing = (kind: Fault["kind"]) => (error: unknown): undefined => {
    const lead = kind === "guard" ? "the guard failed, and will not know of this result" : "not checked";
    faults.push({ kind, text: `mm: ${lead}: ${plainLine(messageOf(error), 500)}` });
  };

  const setup = await setUp(args).catch(failing("setup"));
  const heard = await readEvent(stdin).catch(failing("event"));
  const answer = heard && setup && await answerEvent(heard, setup.checks, setup.options).catch(failing("event"));
  failuresIn(answer?.results ?? []).forEach(failing("check"));
  if (heard && setup?.isGuarded) await tellGuard(heard, answer).catch(failing("guard"));
  if (Deno.env.has(REPORT_VARIABLE)) answer?.results.map(reportLine).forEach(writeErr);

  const fault = faults.map(({ text }) => text).join("\n") || undefined;
  if (fault) writeErr(fault + "\n");
  if (heard && (fault || answer?.warning)) {
    printReply(heard.host.reply({ warning: answer?.warning, fault }, heard.event));
  }
  // An ordinary prompt is no run worth a line in the log.
  if (fault || heard?.host.momentOf(heard.event)?.type !== "prompt") {
    const tool = answer?.tool && toolName(answer.tool);
    logRun({ host: heard?.host.name, tool, ...outcomeOf(answer?.results), fault: faults[0]?.kind });
  }
  return EXIT.ok;
}

async function setUp(
  args: Args | UserError,
): Promise<{ checks: OpenCheck[]; options: AnswerOptions; isGuarded: boolean }> {
  if (args instanceof UserError) throw args;
  if (args.rest || args.operands.slice(1).some((word) => word !== "-")) {
    throw new UserError("a hook reads its event from standard input, and takes no file or command");
  }
  const isGuarded = args.has("guard");
  const options = {
    // Each check has a deadline of its own, so that a late one costs the others nothing.
    signal: new AbortController().signal,
    files: localFiles,
    dismissed: readDismissed(),
    isExcluded: await exclusion(args),
    doubtFrom: isGuarded
      ? (await import("../../guard/guard.ts")).DOUBT_FROM
      : Number(Deno.env.get(REPORT_VARIABLE)) || undefined,
  };
  return { checks: (await namedChecks(args)).checks.map((open) => inTimeForHost(open)), options, isGuarded };
}

async function exclusion(args: Args): Promise<AnswerOptions["isExcluded"]> {
  if (!args.has("exclude")) return undefined;
  const { excluder } = await import("../../os/exclude.ts");
  const isExcluded = excluder(args.values("exclude"));
  // The folder in Claude Code's event follows every `cd`, even into a dependency. Globs are written for the project.
  const project = Deno.env.get("CLAUDE_PROJECT_DIR");
  return (path, cwd = ".") => isExcluded(resolve(cwd, path), project || cwd);
}

async function tellGuard({ host, event }: HostEvent, answer: HookAnswer | undefined): Promise<void> {
  const { guardEvent, guardOf } = await import("../../hosts/guarded.ts");
  if (host.momentOf(event)?.type === "result") await guardEvent(host, event);
  if (!answer?.step) return;
  const verdict = answer.results.find(({ check }) => check === injection.name);
  await guardOf(host, event).read(answer.step, verdict, folderOf(event));
}

function outcomeOf(results: Result[] | undefined): Pick<Run, "result" | "checks"> {
  if (!results) return { result: "not checked" };
  const names = (wanted: (result: Result) => unknown): string[] => results.filter(wanted).map(({ check }) => check);
  const flagged = names(({ flagged }) => flagged);
  if (flagged.length > 0) return { result: "warned", checks: flagged };
  const failed = names((result) => !isVerdict(result));
  if (failed.length > 0) return { result: "not checked", checks: failed };
  return { result: results.length > 0 ? "clean" : "skipped", checks: names(isVerdict) };
}
