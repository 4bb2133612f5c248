// `mm hooks status`: what is installed, whether it still starts, and what it did lately.
import { resolve } from "node:path";
import { messageOf } from "../base/errors.ts";
import { fileFault } from "../os/file_chunks.ts";
import { ourHooks } from "../hosts/install/entries.ts";
import { type Probe, probe } from "../hosts/install/probe.ts";
import { readSettings } from "../hosts/install/settings_file.ts";
import { type Target, TARGETS } from "../hosts/install/targets.ts";
import { LOG_VARIABLE, type LoggedRun, logIsOff, logPath, readRuns } from "../hosts/run_log.ts";
import { plainText } from "../text/plain.ts";
import { writeOut } from "./stdio.ts";

const RUNS_SHOWN = 15;

const FAULTS: Record<string, string> = {
  event: "the event held no text that mm can read",
  setup: "a flag, a threshold or the decider file is wrong",
  check: "a check failed or timed out",
};

export async function showStatus(only: Target | undefined): Promise<void> {
  const lines: string[] = [];
  for (const target of only ? [only] : TARGETS) {
    const user = resolve(target.userFile());
    const project = resolve(target.projectFile);
    const found = await describe(target, user, false);
    if (project !== user) found.push(...await describe(target, project, true));
    lines.push(...found.length > 0 ? found : [`${target.name}: not installed`]);
  }
  try {
    lines.push("", ...describeRuns(readRuns().filter(({ host }) => !only || !host || host === only.name)));
  } catch (error) {
    lines.push("", `Cannot read ${logPath()}: ${fileFault(error).message}`);
  }
  writeOut(plainText(lines.join("\n")) + "\n");
}

async function describe({ name }: Target, path: string, shared: boolean): Promise<string[]> {
  try {
    const { settings } = readSettings(path);
    const described: string[] = [];
    for (const line of new Set(ourHooks(settings).map(({ line }) => line))) {
      const tried = await probe(line, shared, new AbortController().signal);
      described.push(`${name}: installed for ${shared ? "this project" : "you"} in ${path}`, `  ${line}`);
      described.push(`  ${verdictOn(tried, name, shared)}`);
      if (settings.get(["disableAllHooks"]) === true) described.push("  SWITCHED OFF by disableAllHooks in that file");
    }
    return described;
  } catch (error) {
    return [`${name}: unknown: ${messageOf(error)}`];
  }
}

function verdictOn(tried: Probe, host: string, shared: boolean): string {
  if (tried.state === "runs") return `runs: ${tried.version}`;
  if (tried.state === "not tried") return "not tried: this project's file names a program that mm did not put there";
  return `DOES NOT RUN: ${shared ? "put mm on the PATH, or set MM_BIN" : `mend it with: mm hooks install ${host}`}`;
}

function describeRuns(runs: LoggedRun[]): string[] {
  const off = logIsOff() ? [`The log is turned off by ${LOG_VARIABLE}.`] : [];
  if (runs.length === 0) return [`No runs yet in ${logPath()}.`, ...off];
  const counts = ["clean", "warned", "not checked", "skipped"]
    .map((result) => `${runs.filter((run) => run.result === result).length} ${result}`);
  const rows = runs.slice(-RUNS_SHOWN).map(({ time, host, tool, ms, result, checks, fault }) => [
    time.replace("T", " ").replace(/\.\d+Z$/, " UTC"),
    String(host ?? "?"),
    String(tool ?? "?"),
    `${ms} ms`.padStart(8),
    result + (checks?.length ? ` (${checks.join(", ")})` : "") + (fault ? `: ${FAULTS[fault] ?? fault}` : ""),
  ]);
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const table = rows.map((row) => "  " + row.map((cell, column) => cell.padEnd(widths[column])).join("  ").trimEnd());
  return [`Recent runs in ${logPath()}: ${counts.join(", ")}`, ...table, ...off];
}
