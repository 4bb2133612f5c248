// An agent file can run commands and send keys anywhere, so one that mm merely found runs only once it is trusted.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { stateDir } from "../os/paths.ts";
import { replaceFile } from "../os/replace_file.ts";
import { type AgentFile, filesUnder } from "../config/agent_file.ts";
import { companionsOf } from "./companions.ts";
import { isInside } from "./tools/paths.ts";

const FORMAT_VERSION = 1;
/** Larger files are programs and data, not scripts and settings; their size and date stand for them. */
const HASHED_BYTES = 4 * 1024 * 1024;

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

function digestOf(path: string): string {
  const { isFile, size, mtime } = Deno.statSync(path);
  return isFile && size <= HASHED_BYTES ? sha256(Deno.readFileSync(path)) : `${size} ${mtime?.toISOString()}`;
}

function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}
