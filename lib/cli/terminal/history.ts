// Earlier prompts, for the arrow keys. It is a convenience, so a file that cannot be read or written is no error.
import { join } from "node:path";
import { isObject, tryParseJson } from "../../base/json.ts";
import { stateDir } from "../../os/paths.ts";
import { replaceFile } from "../../os/replace_file.ts";
import type { Mask } from "../../text/secrets.ts";

const FORMAT_VERSION = 1;
const KEPT = 500;

export class History {
  /** Newest first. */
  prompts: string[] = saved();

  constructor(private readonly mask: Mask) {}

  add(prompt: string): void {
    const withPrompt = (prompts: string[]): string[] => [...new Set([prompt, ...prompts])].slice(0, KEPT);
    this.prompts = withPrompt(this.prompts);
    try {
      // Read again, since another mm may have added to it.
      const text = JSON.stringify({ version: FORMAT_VERSION, prompts: withPrompt(saved()).map(this.mask) });
      Deno.mkdirSync(stateDir(), { recursive: true, mode: 0o700 });
      replaceFile(path(), text, 0o600);
    } catch {
      // It still serves this run.
    }
  }
}

function path(): string {
  return join(stateDir(), "history.json");
}

function saved(): string[] {
  try {
    const file = tryParseJson(Deno.readTextFileSync(path()));
    return isObject(file) && Array.isArray(file.prompts) ? file.prompts.map(String) : [];
  } catch {
    return [];
  }
}
