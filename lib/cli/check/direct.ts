// `mm check` as a person or a script calls it: runs each input through the checks, and gives the exit code.
import type { Result } from "../../../hooks/check.ts";
import { messageOf } from "../../base/errors.ts";
import { orderedMap } from "../../base/ordered_map.ts";
import { Batch } from "../../checks/batch.ts";
import { type OpenCheck, refuseFaults } from "../../checks/open.ts";
import { type Args, usageError } from "../args.ts";
import type { Input, Plan } from "./inputs.ts";
import { textInputs } from "./texts.ts";
import { leftOut, namedChecks } from "./options.ts";
import { joined, located } from "./pieces.ts";
import type { Checked } from "./print/printer.ts";
import { Report } from "./report.ts";
import { ClosedPipe, EXIT } from "../stdio.ts";

const CLASHES = [["tee", "jsonl"], ["tee", "diff"], ["diff", "jsonl"], ["format", "json"], ["format", "jsonl"]];

export async function checkInputs(args: Args, stdin: AsyncIterable<Uint8Array>): Promise<number> {
  const { checks, options } = await namedChecks(args);
  if (checks.every(({ fault }) => fault)) refuseFaults(checks);
  const stop = new AbortController();
  const plan = { ...planOf(args, checks), stdin, signal: stop.signal };
  const report = new Report(args, checks, { runsCommand: plan.program !== undefined });
  const batch = new Batch(options);
  const reviewing = { signal: stop.signal, dismissed: await leftOut(args) };
  const checkOne = async ({ origin, piecesFor }: Input): Promise<Checked> => {
    const results = checks.map(async (open): Promise<Result> => {
      try {
        const judged = orderedMap(piecesFor(open.check), batch.concurrency, async (piece) => {
          const [result] = await batch.review(piece.step, [open], reviewing);
          return located(result, piece);
        });
        return joined(await Array.fromAsync(judged), open.check);
      } catch (error) {
        return { check: open.check.name, flagged: null, error: messageOf(error) };
      }
    });
    return { origin, results: await Promise.all(results) };
  };
  try {
    const inputs = batch.paced(await inputsOf(plan, report));
    for await (const checked of orderedMap(inputs, batch.concurrency, checkOne)) {
      report.add(checked);
    }
  } catch (error) {
    // A flag outranks a closed pipe, as it outranks any other input that was not checked.
    if (!(error instanceof ClosedPipe && report.exitCode === EXIT.flagged)) throw error;
    return report.exitCode;
  } finally {
    report.clearProgress();
    stop.abort();
    await batch.close();
  }
  report.summarise();
  return report.exitCode;
}

function planOf(args: Args, open: OpenCheck[]): Omit<Plan, "stdin" | "signal"> {
  const refuse = (message: string): never => {
    throw usageError("check", message);
  };
  const checks = open.map(({ check }) => check);
  // For any other check `--` only ends the flags: `mm check injection -- "$@"` must never run a file.
  const program = checks.some(({ streams }) => streams) ? args.rest : undefined;
  const paths = [...args.operands.slice(1), ...program ? [] : args.rest ?? []];
  if (program?.length === 0) refuse("give a command after --.");
  if (program && (paths.length > 0 || args.has("jsonl"))) refuse("give either a command after -- or input, not both.");
  const clash = CLASHES.find((flags) => flags.every((flag) => args.has(flag)));
  if (clash) refuse(`--${clash.join(" and --")} do not go together.`);
  if (args.has("diff") && (program || !checks.every(({ places }) => places))) {
    refuse("--diff reports lines of a diff, so it takes neither a command nor on-topic.");
  }
  const asking = checks.find(({ needsQuestion }) => needsQuestion);
  if (asking && !args.has("jsonl") && !args.value("question")?.trim()) {
    refuse(`${asking.name} needs the question: add --question Q.`);
  }
  if (!program && paths.length === 0 && Deno.stdin.isTerminal()) {
    refuse(`nothing to check: name a file, or pipe a text in.\nUsage: mm check ${args.operands[0]} [FILE ...]`);
  }
  return { args, checks, program, paths: paths.length > 0 ? paths : ["-"] };
}

async function inputsOf(plan: Plan, report: Report): Promise<AsyncIterable<Input>> {
  if (plan.program) return (await import("./command.ts")).commandInput(plan, plan.program);
  if (plan.args.has("jsonl")) return (await import("./rows.ts")).rowInputs(plan);
  const source = plan.args.has("diff") ? (await import("./diffs.ts")).diffInputs : textInputs;
  return source(plan, (reason) => report.skip(reason));
}
