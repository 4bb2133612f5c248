// An MCP server, as the registry sees it.
import type { McpServerConfig } from "../../config/mcp_config.ts";
import { connectMcpServer as connect, type Place } from "../../mcp/client.ts";
import { mcpTool } from "./mcp_tool.ts";
import type { Tool } from "./tool.ts";

export interface McpServer {
  name: string;
  tools: Tool[];
  /** Why it has no tools, in one plain line. */
  error?: string;
  close(): Promise<void>;
}

/** Never rejects: a server that cannot be reached has an `error` and no tools. */
export async function connectMcpServer(
  name: string,
  config: McpServerConfig,
  place: Place,
  signal: AbortSignal,
): Promise<McpServer> {
  const server = await connect(name, config, place, signal);
  return { ...server, tools: server.tools.map(({ definition, call }) => mcpTool(name, definition, call)) };
}
