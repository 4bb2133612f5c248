// Makes a bare `mm` in a hook's shell line mean MM_BIN, whatever the PATH holds.
import { delimiter, dirname } from "node:path";
import { selfExecutable, writeLauncher } from "../../os/self.ts";

// A function needs no disk, so the usual `mm check …` works with a full or read-only one.
const FUNCTION = 'mm() { command "$MM_BIN" "$@"; }; ';

const launcherFolders = new Map<string, string>();

export function withBareMm(command: string): { line: string; env: Record<string, string> } {
  const bin = Deno.env.get("MM_BIN") || selfExecutable();
  const env: Record<string, string> = { MM_BIN: bin };
  // `timeout 5 mm`, `env X=1 mm` and `exec mm` look at the PATH alone.
  const folder = bin !== "mm" && /[\s"']mm(\s|$)/.test(command) && launcherFolder(bin);
  if (folder) env.PATH = `${folder}${delimiter}${Deno.env.get("PATH") ?? "/usr/bin:/bin"}`;
  return { line: FUNCTION + command, env };
}

function launcherFolder(bin: string): string | undefined {
  try {
    if (!launcherFolders.has(bin)) launcherFolders.set(bin, dirname(writeLauncher([bin])));
  } catch { /* With nowhere to write, the function still serves most lines. */ }
  return launcherFolders.get(bin);
}
