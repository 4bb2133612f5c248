// An agent file can run commands and send keys anywhere, so one that mm merely found runs only once it is trusted.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { MAX_YAML_BYTES } from "../base/limits.ts";
import { stateDir } from "../os/paths.ts";
import { replaceFile } from "../os/replace_file.ts";
import { type AgentFile, filesUnder } from "../config/agent_file.ts";
import { examplesPaths } from "../config/question_schema.ts";
import { parseYaml } from "../config/yaml_file.ts";
import { decodeText } from "../text/decode.ts";
import { isInside } from "./tools/paths.ts";

const FORMAT_VERSION = 1;
/** Larger files are programs and data, not scripts and settings; their size and date stand for them. */
const HASHED_BYTES = 4 * 1024 * 1024;
const SHELL_WORD = /(?:"[^"]*"|'[^']*'|[^\s;|&<>()="'])+/g;
/** What a hook writes to would withdraw the trust at every run. */
const OUTPUT_FILE = /(>+|\btee( -a)? )\s*[^\s;|&]+/g;

export class TrustRecord {
  /** Every file that the trust covers. A change to any of them, or a new one, withdraws it. */
  readonly paths: string[];
  readonly #content: string;
  readonly #recordPath: string;

  constructor(root: AgentFile, cwd: string) {
    const agents = filesUnder(root);
    const digests = new Map(agents.map(({ path, source }) => [path!, sha256(JSON.stringify(source))]));
    for (const path of agents.flatMap((file) => companionsOf(file, cwd, (path) => isInside(cwd, path)))) {
      if (!digests.has(path) && existsSync(path)) digests.set(path, digestOf(path));
    }
    this.paths = [...digests.keys()];
    this.#content = JSON.stringify({ version: FORMAT_VERSION, files: Object.fromEntries(digests) }) + "\n";
    this.#recordPath = join(stateDir(), "trusted", `${sha256(root.path!)}.json`);
  }

  status(): "trusted" | "changed" | "new" {
    if (!existsSync(this.#recordPath)) return "new";
    return Deno.readTextFileSync(this.#recordPath) === this.#content ? "trusted" : "changed";
  }

  save(): void {
    Deno.mkdirSync(dirname(this.#recordPath), { recursive: true, mode: 0o700 });
    replaceFile(this.#recordPath, this.#content, 0o600);
  }
}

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
  return [...named, ...named.flatMap(examplesNamedIn)]
    .filter((path) => !existsSync(path) || !Deno.statSync(path).isDirectory);
}

/** A decider file may have any name. What cannot be read as one teaches no check anything. */
function examplesNamedIn(path: string): string[] {
  try {
    const { isFile, size } = Deno.statSync(path);
    if (!isFile || size > MAX_YAML_BYTES) return [];
    return examplesPaths(path, parseYaml(decodeText(Deno.readFileSync(path)), path).value);
  } catch {
    return [];
  }
}

function digestOf(path: string): string {
  const { isFile, size, mtime } = Deno.statSync(path);
  return isFile && size <= HASHED_BYTES ? sha256(Deno.readFileSync(path)) : `${size} ${mtime?.toISOString()}`;
}

function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}
