// MCP servers for tests, as entries of `mcpServers`.
import { join } from "node:path";
import { ROOT } from "./mm.ts";
import { until } from "./processes.ts";
import type { McpScript } from "./scripted_mcp_server.ts";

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

/** See scripted_mcp_server.ts. */
export function scriptedServer(script: McpScript) {
  const file = join(ROOT, "tests/support/scripted_mcp_server.ts");
  return { command: Deno.execPath(), args: ["run", "-A", "--quiet", "--no-config", file, JSON.stringify(script)] };
}

/** The reference server over streamable HTTP, on a free loopback port. */
export async function startEverything() {
  const { command, args, env } = everythingServer("streamableHttp");
  const server = new Deno.Command(command, { args, env, clearEnv: true, stdout: "piped", stderr: "null" }).spawn();
  let log = "";
  const logged = server.stdout.pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (text) => void (log += text) }));
  await until(() => /^\d+$/m.test(log), "the server listens");
  return {
    url: `http://127.0.0.1:${/^\d+$/m.exec(log)![0]}/mcp`,
    async [Symbol.asyncDispose]() {
      server.kill("SIGKILL");
      await Promise.all([server.status, logged]);
    },
  };
}

export function tool(name: string, description = "Adds two numbers.", rest: object = {}) {
  return { name, description, inputSchema: { type: "object" }, ...rest };
}

/** The end of an `mm mcp` command line for a stdio server. */
export function behind({ command, args }: { command: string; args: string[] }): string[] {
  return ["--", command, ...args];
}
