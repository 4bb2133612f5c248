// deno task build [OUTPUT]: compiles mm into one executable, dist/mm by default.
import { dirname, join, resolve } from "node:path";
import { chooseRoute } from "./route.ts";
import { output, ROOT, runScript } from "./tools.ts";

await runScript(async () => {
  const suffix = Deno.build.os === "windows" ? ".exe" : "";
  const path = Deno.args[0] ? resolve(Deno.env.get("INIT_CWD") ?? "", Deno.args[0]) : join(ROOT, "dist", `mm${suffix}`);
  const route = await chooseRoute();
  await Deno.mkdir(dirname(path), { recursive: true });
  // A rename replaces an executable whole, even while hooks are running it.
  const partial = `${path}.${Deno.pid}${suffix}`;
  try {
    await route.compile(partial);
    await Deno.rename(partial, path);
  } finally {
    await Deno.remove(partial).catch(() => {});
  }
  const size = Math.round((await Deno.stat(path)).size / 1e6);
  const version = (await output([path, "--version"])).trim() || "but it does not run as mm";
  console.log(`Built ${path} by the ${route.name} route, ${size} MB: ${version}`);
});
