// deno task install: puts mm into $MM_INSTALL_DIR or ~/.local/bin, always on the current Deno.
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { launcher, selfCommand } from "../lib/os/self.ts";
import { hasRuntime } from "./build/route.ts";
import { standardRoute } from "./build/standard.ts";
import { EXECUTABLE, fromCaller, output, replaceFile, ROOT, runScript } from "./build/tools.ts";

await runScript(async () => {
  const folder = fromCaller(Deno.env.get("MM_INSTALL_DIR") || join(homedir(), ".local", "bin"));
  const { name, script } = launcher(selfCommand());
  const compiled = await hasRuntime();
  const path = join(folder, compiled ? EXECUTABLE : name);
  if (compiled) {
    await replaceFile(path, standardRoute.compile);
  } else {
    console.error(`Deno's runtime (denort) cannot be downloaded, so mm will run from ${ROOT}. Keep that folder.`);
    await output([Deno.execPath(), "cache", "main.ts"]);
    await replaceFile(path, (partial) => Deno.writeTextFile(partial, script, { mode: 0o755 }));
  }
  console.log(`Installed ${(await output([path, "--version"])).trim()} as ${path}`);
  if (!Deno.env.get("PATH")?.split(delimiter).includes(folder)) console.log(`Add ${folder} to your PATH.`);
});
