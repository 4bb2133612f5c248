// Plain `mm`. A hook may run this for a decider file at every tool call, so the agent is loaded only for an agent file.
import { isObject } from "../base/json.ts";
import { readYamlFile } from "../config/yaml_file.ts";
import type { Args } from "./args.ts";

export async function run(args: Args): Promise<number> {
  const path = args.value("config");
  const yaml = path === undefined ? undefined : await readYamlFile(path);
  const isDecider = isObject(yaml?.value) && "decision" in yaml.value;
  return (await (isDecider ? import("./decide.ts") : import("./agent_run.ts"))).run(args, yaml);
}
