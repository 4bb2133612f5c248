// The MCP servers that an editor hands over, beside those of the agent file.
import type * as acp from "@agentclientprotocol/sdk";
import type { AgentFile } from "../config/agent_file.ts";
import type { McpServerConfig } from "../config/mcp_config.ts";

const NAME_LENGTH = 32;

/** The file's server keeps its name, since the file's `allow` rules and hooks were written for that one. */
export function withEditorsServers(
  file: AgentFile,
  servers: acp.McpServer[],
  cwd: string,
  warn: (message: string) => void,
): AgentFile {
  if (servers.length === 0) return file;
  const all = new Map(Object.entries(file.mcpServers ?? {}));
  for (const server of servers) {
    // It becomes a part of its tools' names.
    const name = server.name.replace(/[^\w-]/g, "_").slice(0, NAME_LENGTH) || "_";
    const leftOut = `the editor's MCP server ${server.name} is left out`;
    if (all.has(name)) warn(`${leftOut}: another is named ${name}`);
    else if ("url" in server && server.type === "sse") warn(`${leftOut}: mm speaks streamable HTTP, not SSE`);
    else all.set(name, configOf(server, cwd));
  }
  return { ...file, mcpServers: Object.fromEntries(all) };
}

function configOf(server: acp.McpServer, cwd: string): McpServerConfig {
  if ("url" in server) return { url: server.url, headers: byName(server.headers) };
  return { command: server.command, args: server.args, env: byName(server.env), cwd };
}

function byName(entries: { name: string; value: string }[]): Record<string, string> {
  return Object.fromEntries(entries.map(({ name, value }) => [name, value]));
}
