// How to start this very mm again, whether it is compiled or runs from source.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { shellQuote } from "./shell_quote.ts";

/** Deno 1 has no `standalone` field, and runs mm only as the executable of the offline build. */
const COMPILED: boolean = Deno.build.standalone ?? Deno.version.deno.startsWith("1.");

/** The program and its first arguments, with absolute paths. They stay valid after this process has ended. */
export function selfCommand(): string[] {
  if (COMPILED) return [Deno.execPath()];
  const path = (name: string): string => fileURLToPath(new URL(`../../${name}`, import.meta.url));
  return [
    Deno.execPath(),
    "run",
    "-A",
    "--quiet",
    "--v8-flags=--no-liftoff",
    "--config",
    path("deno.json"),
    path("main.ts"),
  ];
}

let launcherPath: string | undefined;

/** One path that runs this mm, as MM_BIN needs. From source it is a small script that lasts as long as this process. */
export function selfExecutable(): string {
  return COMPILED ? Deno.execPath() : launcherPath ??= writeLauncher(selfCommand());
}

/** A script named mm that runs `command`, alone in a folder that lasts as long as this process. */
export function writeLauncher(command: string[]): string {
  const folder = Deno.makeTempDirSync({ prefix: "mm-" });
  addEventListener("unload", () => {
    try {
      Deno.removeSync(folder, { recursive: true });
    } catch {
      // Something else has cleaned it up.
    }
  });
  const { name, script } = launcher(command);
  const path = join(folder, name);
  Deno.writeTextFileSync(path, script, { mode: 0o700 });
  return path;
}

/** A script that runs `command`, and the file name that it needs. */
export function launcher(command: string[] = selfCommand()): { name: string; script: string } {
  return Deno.build.os === "windows"
    ? { name: "mm.cmd", script: `@${command.map((word) => `"${word}"`).join(" ")} %*\r\n` }
    : { name: "mm", script: `#!/bin/sh\nexec ${command.map(shellQuote).join(" ")} "$@"\n` };
}
