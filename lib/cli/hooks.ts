// `mm hooks`: puts the checks into another agent's settings, and takes them out again.
import { resolve } from "node:path";
import { messageOf, UserError } from "../base/errors.ts";
import { didYouMean } from "../base/suggest.ts";
import { openChecks, readDecider, refuseFaults } from "../checks/open.ts";
import { ourHooks, withOurHooks, withoutOurHooks } from "../hosts/install/entries.ts";
import { hookLine } from "../hosts/install/hook_line.ts";
import type { JsonText } from "../hosts/install/json_edit.ts";
import { probe } from "../hosts/install/probe.ts";
import { readSettings, refusal, type SettingsFile, writeSettings } from "../hosts/install/settings_file.ts";
import { type Target, TARGETS } from "../hosts/install/targets.ts";
import { LOG_VARIABLE, logIsOff } from "../hosts/run_log.ts";
import { plainText } from "../text/plain.ts";
import { type Args, usageError } from "./args.ts";
import { showStatus } from "./hooks_status.ts";
import { EXIT, writeOut } from "./stdio.ts";

const ACTIONS = ["install", "uninstall", "status"];
const HOST_NAMES = TARGETS.map(({ name }) => name);

export async function run(args: Args): Promise<number> {
  const [action, host, ...extra] = args.operands;
  if (!ACTIONS.includes(action)) throw notOneOf("action", action, ACTIONS);
  const target = TARGETS.find(({ name }) => name === host);
  if (!target && (action !== "status" || host !== undefined)) throw notOneOf("host", host, HOST_NAMES);
  if (extra.length > 0) throw usageError("hooks", "name one host at a time.");
  if (action === "status") await showStatus(target);
  else if (action === "install") await install(target!, args);
  else uninstall(target!, args);
  return EXIT.ok;
}

function notOneOf(what: string, given: string | undefined, words: string[]): UserError {
  const fault = given === undefined ? `the ${what} is missing.` : `there is no ${what} "${given}".`;
  return usageError("hooks", fault + (didYouMean(given ?? "", words) || ` Give one of ${words.join(", ")}.`));
}

async function install(target: Target, args: Args): Promise<void> {
  if (Deno.build.os === "windows") {
    throw new UserError(
      "install writes a line for a POSIX shell; on Windows add the hook by hand: docs/other-agents.md",
    );
  }
  const line = hookLine({
    project: args.has("project") ? { folder: Deno.cwd(), word: target.projectFolder } : undefined,
    config: args.value("config"),
    exclude: args.values("exclude"),
    variables: await variablesToPass(args),
  });
  const file = fileOf(target, args);
  let edited: JsonText;
  try {
    edited = withOurHooks(file.settings, target, line);
  } catch (error) {
    throw refusal(file.path, messageOf(error));
  }
  if (edited === file.settings) return say(`Already installed in ${file.path}; nothing changed.`);
  if (args.has("dry-run")) return showChange(file, edited);
  const backup = writeSettings(file, edited);
  say(`Installed the checks for ${target.title} in ${file.path}:\n  ${line}`);
  if (backup) say(`The file as it was: ${backup}`);
  if (args.has("project") && (await probe(line, true, new AbortController().signal)).state !== "runs") {
    say("mm is not on your PATH, so the hook will do nothing yet. Put it there, or set MM_BIN to its path.");
  }
  say(`Next: ${target.next}`);
}

/** A host starts hooks in an environment of its own, so what is set now is written into the line. */
async function variablesToPass(args: Args): Promise<Record<string, string>> {
  const variables: Record<string, string> = logIsOff() ? { [LOG_VARIABLE]: "off" } : {};
  const given = args.number("threshold", { min: 0, max: 1 });
  // Opening the checks also refuses a bad decider file now, and not silently at every tool call.
  const checks = await openChecks(["injection", "outcome", "on-topic"], {
    config: await readDecider(args.value("config")),
  });
  for (const { check, threshold } of refuseFaults(checks)) {
    // On-topic flags low scores, so a value that makes the others calmer would make it flag most answers.
    const chosen = check.flagsLow ? threshold : given ?? threshold;
    if (check.thresholdVariable && chosen !== check.threshold) variables[check.thresholdVariable] = String(chosen);
  }
  return variables;
}

function uninstall(target: Target, args: Args): void {
  const file = fileOf(target, args);
  const edited = withoutOurHooks(file.settings, target);
  if (edited === file.settings) return say(`Not installed in ${file.path}; nothing changed.`);
  if (args.has("dry-run")) return showChange(file, edited);
  const isSpent = target.ownFile && edited.text.replace(/\s/g, "") === `{"version":${target.version},"hooks":{}}`;
  const backup = writeSettings(file, isSpent ? undefined : edited);
  say(`Removed the checks from ${file.path}.\nThe file as it was: ${backup}`);
}

function fileOf(target: Target, args: Args): SettingsFile {
  return readSettings(resolve(args.has("project") ? target.projectFile : target.userFile()));
}

/** Only mm's own entries are shown: the lines around them may hold keys. */
function showChange({ path, original, settings }: SettingsFile, edited: JsonText): void {
  say(`Would ${original === undefined ? "create" : "change"} ${path}:`);
  for (const { event, line } of ourHooks(settings)) say(`- hooks.${event}: ${line}`);
  for (const { event, path } of ourHooks(edited)) {
    say(`hooks.${event}: ${JSON.stringify(edited.get(path.slice(0, 3)), null, 2)}`.replace(/^/gm, "+ "));
  }
}

function say(text: string): void {
  writeOut(plainText(text) + "\n");
}
