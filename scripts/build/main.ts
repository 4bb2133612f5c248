// deno task build [OUTPUT]: compiles mm into one executable, dist/mm by default.
import { join } from "node:path";
import { UserError } from "../../lib/base/errors.ts";
import { chooseRoute } from "./route.ts";
import { EXECUTABLE, fromCaller, output, replaceFile, ROOT, runScript } from "./tools.ts";

await runScript(async () => {
  const path = Deno.args[0] ? fromCaller(Deno.args[0]) : join(ROOT, "dist", EXECUTABLE);
  const route = await chooseRoute();
  await replaceFile(path, route.compile);
  const size = Math.round((await Deno.stat(path)).size / 1e6);
  const version = (await output([path, "--version"])).trim();
  if (!version.startsWith("mm ")) {
    throw new UserError(`${path} was linked, but does not run as mm. Is DENORT_BIN right?`);
  }
  console.log(`Built ${path} by the ${route.name} route, ${size} MB: ${version}`);
});
