// `mm hooks status`: what is installed, whether it still starts, and what it did lately.
import { resolve } from "node:path";
import { messageOf } from "../base/errors.ts";
import { fileFault } from "../os/file_chunks.ts";
import type { Host } from "../hosts/host.ts";
import { isGuardLine, programOf } from "../hosts/install/hook_line.ts";
import { type Probe, probe } from "../hosts/install/probe.ts";
import { SettingsFile } from "../hosts/install/settings_file.ts";
import type { Hook, Target } from "../hosts/install/target.ts";
import { INSTALLABLE, targetOf } from "../hosts/install/wanted.ts";
import { LOG_VARIABLE, type LoggedRun, logIsOff, logPath, readRuns } from "../hosts/run_log.ts";
import { plainText } from "../text/plain.ts";
import { writeOut } from "./stdio.ts";

const RUNS_SHOWN = 15;

const FAULTS: Record<string, string> = {
  event: "the event held no text that mm can read",
  setup: "a flag, a threshold or the decider file is wrong",
  check: "a check failed or timed out",
  guard: "the guard failed",
};

export async function showStatus(only: Host | undefined): Promise<void> {
  const lines: string[] = [];
  for (const host of only ? [only] : INSTALLABLE) {
    const target = await targetOf(host);
    const user = resolve(target.userFile());
    const project = resolve(target.projectFile);
    const found = await describe(host, target, user, false);
    if (project !== user) found.push(...await describe(host, target, project, true));
    lines.push(...found.length > 0 ? found : [`${host.name}: not installed`]);
  }
  try {
    lines.push("", ...describeRuns(readRuns().filter(({ host }) => !only || !host || host === only.name)));
  } catch (error) {
    lines.push("", `Cannot read ${logPath()}: ${fileFault(error).message}`);
  }
  writeOut(plainText(lines.join("\n")) + "\n");
}

async function describe({ name }: Host, target: Target, path: string, shared: boolean): Promise<string[]> {
  try {
    const file = new SettingsFile(path);
    const hooks = file.read(target.format.hooksIn);
    if (hooks.length === 0) return [];
    const lines = [...new Set(hooks.map(({ line }) => line))];
    const hasGuard = lines.some(isGuardLine);
    const details = [...lines];
    for (const line of new Map(lines.map((line) => [programOf(line), line])).values()) {
      details.push(verdictOn(await probe(line, shared, new AbortController().signal), name, shared));
    }
    if (!isComplete(hooks, target, hasGuard)) details.push("INCOMPLETE, or from an older mm: install it again");
    const setting = target.format.switchedOffBy?.(file.text);
    if (setting) details.push(`SWITCHED OFF by ${setting} in that file`);
    const heading = `${name}: installed for ${shared ? "this project" : "you"} in ${path}`;
    return [heading + (hasGuard ? ", with the guard" : ""), ...details.map((detail) => `  ${detail}`)];
  } catch (error) {
    return [`${name}: unknown: ${messageOf(error)}`];
  }
}

function isComplete(hooks: Hook[], { checkOn, guardOn, readByCursor }: Target, hasGuard: boolean): boolean {
  const has = (event: string, isGuard: boolean): boolean =>
    hooks.some((hook) => hook.event === event && isGuardLine(hook.line) === isGuard);
  return checkOn.every(({ event }) => has(event, false)) &&
    (!hasGuard || guardOn.every(({ event }) => has(event, true))) &&
    (!readByCursor || hooks.every(({ line }) => line.startsWith("{")));
}

function verdictOn(tried: Probe, host: string, shared: boolean): string {
  if (tried.state === "runs") return `runs: ${tried.version}`;
  if (tried.state === "not tried") return "not tried: this project's file names a program that mm did not put there";
  return `DOES NOT RUN: ${shared ? "put mm on the PATH, or set MM_BIN" : `mend it with: mm hooks install ${host}`}`;
}

function describeRuns(runs: LoggedRun[]): string[] {
  const off = logIsOff() ? [`The log is turned off by ${LOG_VARIABLE}.`] : [];
  if (runs.length === 0) return [`No runs yet in ${logPath()}.`, ...off];
  const counts = ["clean", "warned", "not checked", "skipped", "held"]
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
