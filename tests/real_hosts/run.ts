// `deno task test:hosts [--filter HOST]`: fetches the real agents once, then tests them with no network but loopback.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { homeDir } from "../../lib/os/paths.ts";
import { AGENTS, NODE } from "./agents.ts";

async function run(program: string, args: string[], options: Deno.CommandOptions = {}): Promise<void> {
  const { code } = await new Deno.Command(program, { args, ...options }).spawn().status;
  if (code !== 0) Deno.exit(code);
}

async function fetchAgents(folder: string): Promise<void> {
  const dependencies = Object.fromEntries([...AGENTS, NODE].map(({ npm, version }) => [npm, version]));
  const manifest = JSON.stringify({ private: true, dependencies });
  const stamp = join(folder, "installed.json");
  if (await Deno.readTextFile(stamp).catch(() => "") === manifest) return;
  await Deno.mkdir(folder, { recursive: true });
  await Deno.writeTextFile(join(folder, "package.json"), manifest);
  // With no install scripts, none of the agents' code runs outside the namespace.
  await run("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: folder });
  await Deno.writeTextFile(stamp, manifest);
}

if (Deno.build.os !== "linux") {
  console.error("These tests need Linux, with unshare and ip, for a network namespace.");
  Deno.exit(2);
}
const folder = Deno.env.get("MM_HOSTS_CACHE") ??
  join(Deno.env.get("XDG_CACHE_HOME") ?? join(homeDir(), ".cache"), "mm", "real-hosts");
await fetchAgents(folder);

const tests = fileURLToPath(new URL(".", import.meta.url));
await run(Deno.execPath(), ["install", "--quiet"]);
const inNamespace = ["--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
await run("unshare", [...inNamespace, Deno.execPath(), "test", "-A", "--no-check", tests, ...Deno.args], {
  env: { MM_HOSTS_MODULES: join(await Deno.realPath(folder), "node_modules") },
});
