// Which agent file and which model a command line means.
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import type { ModelSettings } from "../agent/chat/chat.ts";
import { type ModelFlags, modelSettings, namesModel } from "../agent/model_settings.ts";
import { messageOf, UserError } from "../base/errors.ts";
import { configDir } from "../os/paths.ts";
import { type AgentFile, noAgentFile, readAgentFile } from "../config/agent_file.ts";
import type { YamlFile } from "../config/yaml_file.ts";
import { plainText } from "../text/plain.ts";
import type { Args } from "./args.ts";
import { note, writeErr } from "./stdio.ts";

export const AGENT_FILE = "agent.yaml";

/** The -config file, else agent.yaml here once it is trusted, else the user's own, else none. */
export async function chooseAgentFile(
  args: Args,
  yaml?: YamlFile,
  { cwd = Deno.cwd(), mayAsk = canAskUser() } = {},
): Promise<AgentFile> {
  const named = args.value("config");
  if (named !== undefined) return readAgentFile(named, yaml);
  const path = relative(Deno.cwd(), join(cwd, AGENT_FILE));
  if (!existsSync(path)) return await usersOwnFile() ?? noAgentFile();
  const found = await readAgentFile(path);
  await requireTrust(found, cwd, mayAsk);
  return found;
}

/** Where nothing else names a model, the user's own file does. */
export async function chooseModel(args: Args, file: AgentFile): Promise<ModelSettings> {
  const flags = modelFlags(args);
  const own = namesModel(file, flags) ? undefined : await usersOwnFile();
  return modelSettings(file, flags, own?.model ? modelSettings(own, {}) : undefined);
}

export function modelFlags(args: Args): ModelFlags {
  return { model: args.value("model"), provider: args.value("provider"), baseUrl: args.value("base-url") };
}

export function canAskUser(): boolean {
  return Deno.stdin.isTerminal() && Deno.stderr.isTerminal();
}

async function usersOwnFile(): Promise<AgentFile | undefined> {
  let path;
  try {
    path = join(configDir(), AGENT_FILE);
  } catch {
    return undefined; // There is no home folder.
  }
  return existsSync(path) ? await readAgentFile(path) : undefined;
}

async function requireTrust(file: AgentFile, cwd: string, mayAsk: boolean): Promise<void> {
  const { TrustRecord } = await import("../agent/trust.ts");
  const record = new TrustRecord(file, cwd);
  const status = record.status();
  if (status === "trusted") return;
  const state = status === "new" ? "is not trusted yet" : "or a file that it loads has changed since you trusted it";
  const files = record.paths.map((path) => `\n  ${relative(cwd, path)}`).join("");
  const warning =
    `${AGENT_FILE} in this folder ${state}. It can run commands and send your keys anywhere. Read:${files}`;
  if (!mayAsk) {
    throw new UserError(`${warning}\nThen run mm on a terminal to trust it, or name it: mm -config ${AGENT_FILE}`);
  }
  writeErr(`${plainText(warning)}\n`);
  const { askFor } = await import("./terminal/dialogs.ts");
  const reply = await askFor("Trust these files? [y/N] ", new AbortController().signal);
  if (!/^y(es)?$/i.test(reply)) {
    throw new UserError("not trusted, so nothing ran. -config FILE names another agent file");
  }
  try {
    record.save();
  } catch (error) {
    note(`trusted for this run only: ${messageOf(error)}`);
  }
}
