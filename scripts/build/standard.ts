// The standard route: the current Deno compiles the source as it is.
import { join } from "node:path";
import type { Route } from "./route.ts";
import { COMPILE_FLAGS, inTemporaryFolder, output } from "./tools.ts";

// With a code cache, the executable would run bytecode from the shared temporary folder, whoever put it there.
const COMPILE = [Deno.execPath(), "compile", "--no-code-cache", ...COMPILE_FLAGS];
/** What no import leads to. */
const INCLUDED = ["lib/model/assets", "lib/checks/worker.ts", "lib/documents/watchdog.ts"];

export const standardRoute: Route = {
  name: "standard",

  async compile(path: string, target?: string): Promise<void> {
    const included = [...INCLUDED.map((path) => `--include=${path}`), "--exclude-unused-npm"];
    await output([...COMPILE, ...included, ...target ? [`--target=${target}`] : [], `--output=${path}`, "main.ts"]);
  },

  compileEmpty: (path) =>
    inTemporaryFolder(async (folder) => {
      await Deno.writeTextFile(join(folder, "empty.js"), "");
      await output([...COMPILE, "--no-config", `--output=${path}`, "empty.js"], { cwd: folder });
    }),
};
