// The files that an agent file loads or runs. Trust covers them, and the model may not change them unasked.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { MAX_YAML_BYTES } from "../base/limits.ts";
import type { AgentFile } from "../config/agent_file.ts";
import { examplesPaths } from "../config/question_schema.ts";
import { parseYaml } from "../config/yaml_file.ts";
import { decodeText } from "../text/decode.ts";

const SHELL_WORD = /(?:"[^"]*"|'[^']*'|[^\s;|&<>()="'])+/g;
/** What a hook writes to would withdraw the trust at every run. */
const OUTPUT_FILE = /(>+|\btee( -a)? )\s*[^\s;|&]+/g;

/**
 * The decider file beside an agent file, the files that its hooks and MCP servers name or could come to name, and the
 * examples of any decider file among them.
 */
export function companionsOf(
  { dir, hooks = {}, mcpServers = {} }: AgentFile,
  cwd: string,
  counts: (path: string) => boolean = () => true,
): string[] {
  const hookFiles = Object.values(hooks).flat()
    .flatMap((hook) => hook.type === "command" ? hook.command.replace(OUTPUT_FILE, " ").match(SHELL_WORD) ?? [] : [])
    .map((word) => resolve(cwd, word.replace(/["']/g, "").replace(/\$\{?MM_CONFIG_DIR\}?/g, () => dir!)));
  const serverFiles = Object.values(mcpServers)
    .flatMap(({ command = "", args = [] }) => [command, ...args].map((word) => resolve(dir!, word)));
  const named = [join(dir!, "agent.decider.yaml"), ...[...hookFiles, ...serverFiles].filter(counts)];
  return [...named, ...named.flatMap((path) => examplesPaths(path, yamlIn(path)))]
    .filter((path) => !existsSync(path) || !Deno.statSync(path).isDirectory);
}

/** A decider file may have any name, so any companion could be one. Undefined for what cannot be read as YAML. */
export function yamlIn(path: string): unknown {
  try {
    const { isFile, size } = Deno.statSync(path);
    return isFile && size <= MAX_YAML_BYTES ? parseYaml(decodeText(Deno.readFileSync(path)), path).value : undefined;
  } catch {
    return undefined;
  }
}
