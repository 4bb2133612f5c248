// `mm hooks`: puts the checks and the guard into another agent's settings, and takes them out again.
import { resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import { checksFromFile } from "../checks/from_file.ts";
import { type OpenCheck, openChecks, readDecider, refuseFaults } from "../checks/open.ts";
import type { Host } from "../hosts/host.ts";
import { isGuardLine } from "../hosts/install/hook_line.ts";
import { probe } from "../hosts/install/probe.ts";
import { SettingsFile } from "../hosts/install/settings_file.ts";
import type { Hook, Target } from "../hosts/install/target.ts";
import { INSTALLABLE, targetOf, wantedHooks } from "../hosts/install/wanted.ts";
import { LOG_VARIABLE, logIsOff } from "../hosts/run_log.ts";
import { plainText } from "../text/plain.ts";
import { type Args, usageError } from "./args.ts";
import { CHECKS } from "./commands.ts";
import { showStatus } from "./hooks_status.ts";
import { EXIT, writeOut } from "./stdio.ts";

const ACTIONS = ["install", "uninstall", "status"];
const HOST_NAMES = INSTALLABLE.map(({ name }) => name);

export async function run(args: Args): Promise<number> {
  const [action, name, ...extra] = args.operands;
  if (!ACTIONS.includes(action)) throw notOneOf("action", action, ACTIONS);
  const host = INSTALLABLE.find((host) => host.name === name);
  if (!host && (action !== "status" || name !== undefined)) throw notOneOf("host", name, HOST_NAMES);
  if (extra.length > 0) throw usageError("hooks", "name one host at a time.");
  if (action === "status") await showStatus(host);
  else if (action === "install") await install(host!, await targetOf(host!), args);
  else uninstall(await targetOf(host!), args);
  return EXIT.ok;
}

function notOneOf(what: string, given: string | undefined, words: string[]): UserError {
  const fault = given === undefined ? `the ${what} is missing.` : `there is no ${what} "${given}".`;
  return usageError("hooks", fault + (didYouMean(given ?? "", words) || ` Give one of ${words.join(", ")}.`));
}

async function install(host: Host, target: Target, args: Args): Promise<void> {
  if (Deno.build.os === "windows") {
    throw new UserError(
      "install writes a line for a POSIX shell; on Windows add the hook by hand: docs/other-agents.md",
    );
  }
  const hooks = await hooksToInstall(host, target, args);
  const file = fileOf(target, args);
  const present = file.read(target.format.hooksIn);
  const edited = file.read((text) => target.format.withHooks(text, hooks));
  if (edited === file.text) return say(`Already installed in ${file.path}; nothing changed.`);
  if (args.has("dry-run")) return showChange(file, present, hooks);
  const backup = file.write(edited);
  say(`Installed the checks${args.has("guard") ? " and the guard" : ""} for ${target.title} in ${file.path}:`);
  for (const line of new Set(hooks.map(({ line }) => line))) say(`  ${line}`);
  if (backup) say(`The file as it was: ${backup}`);
  if (!args.has("guard") && present.some(({ line }) => isGuardLine(line))) {
    say("The guard was removed. To keep it, install again with --guard.");
  }
  if (args.has("project") && (await probe(hooks[0].line, true, new AbortController().signal)).state !== "runs") {
    say("mm is not on your PATH, so the hook will do nothing yet. Put it there, or set MM_BIN to its path.");
  }
  say(`Next: ${target.next}`);
}

async function hooksToInstall(host: Host, target: Target, args: Args): Promise<Hook[]> {
  // Opening the checks also refuses a bad decider file now, and not at every tool call.
  const config = await readDecider(args.value("config"));
  const variables = variablesToPass(refuseFaults(await openChecks(CHECKS, { config })), args);
  // Only a file that the line names is sure to be in force when the hook runs.
  const checks = config && args.has("config") ? checksFromFile(config).checks.map(({ name }) => name) : CHECKS;
  // A first hook that had to learn might run out of time.
  refuseFaults(await openChecks(checks, { config }));
  return wantedHooks(
    host,
    target,
    { checks, guard: args.has("guard"), config: args.value("config"), exclude: args.values("exclude") },
    { project: args.has("project") ? { folder: Deno.cwd(), word: target.projectFolder } : undefined, variables },
  );
}

/** A host starts hooks in an environment of its own, so what is set now is written into the line. */
function variablesToPass(checks: OpenCheck[], args: Args): Record<string, string> {
  const variables: Record<string, string> = logIsOff() ? { [LOG_VARIABLE]: "off" } : {};
  const given = args.number("threshold", { min: 0, max: 1 });
  for (const { check, threshold } of checks) {
    // On-topic flags low scores, so a value that makes the others calmer would make it flag most answers.
    const chosen = check.flagsLow ? threshold : given ?? threshold;
    if (check.thresholdVariable && chosen !== check.threshold) variables[check.thresholdVariable] = String(chosen);
  }
  return variables;
}

function uninstall(target: Target, args: Args): void {
  const file = fileOf(target, args);
  const edited = file.read((text) => text.trim() === "" ? text : target.format.withoutHooks(text));
  if (edited === file.text) return say(`Not installed in ${file.path}; nothing changed.`);
  if (args.has("dry-run")) return showChange(file, file.read(target.format.hooksIn), []);
  say(`Removed mm's hooks from ${file.path}.\nThe file as it was: ${file.write(edited)}`);
}

function fileOf(target: Target, args: Args): SettingsFile {
  return new SettingsFile(resolve(args.has("project") ? target.projectFile : target.userFile()));
}

/** Only mm's own entries are shown: the lines around them may hold keys. */
function showChange({ path, exists }: SettingsFile, removed: Hook[], added: Hook[]): void {
  say(`Would ${exists ? "change" : "create"} ${path}:`);
  for (const { event, line } of removed) say(`- hooks.${event}: ${line}`);
  for (const { event, line, tools } of added) {
    say(`+ hooks.${event}: ${line}${tools ? `\n+   for ${tools.source}` : ""}`);
  }
}

function say(text: string): void {
  writeOut(plainText(text) + "\n");
}
