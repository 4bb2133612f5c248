// Plain `mm`. A hook may run this for a decider file at every tool call, so the agent is loaded only for an agent file.
import { messageOf } from "../base/errors.ts";
import { isObject } from "../base/json.ts";
import { nearestWord } from "../base/suggest.ts";
import { readYamlFile, type YamlFile } from "../config/yaml_file.ts";
import { jsonLine } from "../text/plain.ts";
import type { Args } from "./args.ts";
import { writeOut } from "./stdio.ts";

export async function run(args: Args): Promise<number> {
  const reportAsEvent = (error: unknown): never => {
    if (args.has("json")) writeOut(jsonLine({ type: "error", message: messageOf(error) }) + "\n");
    throw error;
  };
  const path = args.value("config");
  const yaml = path === undefined ? undefined : await readYamlFile(path).catch(reportAsEvent);
  if (yaml && isDeciderFile(yaml)) return (await import("./decide.ts")).run(args, yaml);
  return (await import("./agent_run.ts")).run(args, yaml).catch(reportAsEvent);
}

/** A mistyped `decision` counts, so that the complaint can suggest the right key. */
function isDeciderFile({ value }: YamlFile): boolean {
  return isObject(value) && Object.keys(value).some((key) => nearestWord(key, ["decision"]));
}
