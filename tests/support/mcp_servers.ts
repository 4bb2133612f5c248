// MCP servers for tests, as entries of `mcpServers`.
import { join } from "node:path";
import { ROOT } from "./mm.ts";

const PASSED_ON = ["DENO_DIR", "NPM_CONFIG_REGISTRY", "XDG_CACHE_HOME", "HOME"];

/** The protocol's reference server, from npm. */
export function everythingServer(transport = "stdio") {
  const env = Object.fromEntries(Object.entries(Deno.env.toObject()).filter(([name]) => PASSED_ON.includes(name)));
  const args = ["run", "-A", "--quiet", "--config", join(ROOT, "deno.json"), join(ROOT, "tests/support/everything.ts")];
  return { command: Deno.execPath(), args: [...args, transport], env, timeout: 120 };
}

/** See odd_mcp_server.ts. */
export function oddServer(...args: string[]) {
  const script = join(ROOT, "tests/support/odd_mcp_server.ts");
  return { command: Deno.execPath(), args: ["run", "-A", "--quiet", "--no-config", script, ...args] };
}
