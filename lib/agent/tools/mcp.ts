// An MCP server as the registry sees it: its tools as ours, kept up to date.
import { resolve } from "node:path";
import { messageOf, UserError } from "../../base/errors.ts";
import { expandVariables } from "../../base/expand_variables.ts";
import { MAX_INSTRUCTIONS_BYTES, sizeText } from "../../base/limits.ts";
import type { McpServerConfig } from "../../config/mcp_config.ts";
import { McpClient } from "../../mcp/client.ts";
import { plainLine } from "../../text/plain.ts";
import { mcpTool } from "./mcp_tool.ts";
import type { Tool } from "./tool.ts";

interface Place {
  cwd: string;
  env: Record<string, string | undefined>;
  warn?(message: string): void;
}

// A server is someone else's program, so it does not inherit the user's keys.
const INHERITED =
  /^(HOME|LOGNAME|PATH|SHELL|TERM|USER|LANG|TMPDIR|PATHEXT|COMSPEC|SYSTEMROOT|TEMP|USERPROFILE|(LOCAL)?APPDATA)$/i;

export class McpServer {
  tools: Tool[] = [];
  instructions = "";
  /** Why it has no tools, in one plain line. */
  error?: string;
  #client?: McpClient;

  /** Never rejects: a server that cannot be reached has an `error` and no tools. */
  static async connect(name: string, config: McpServerConfig, place: Place, signal: AbortSignal): Promise<McpServer> {
    const server = new McpServer(name, place.warn);
    try {
      const inherited = Object.entries(Deno.env.toObject()).filter(([name]) => INHERITED.test(name));
      const env = { ...Object.fromEntries(inherited), ...place.env, ...expandVariables(config.env) };
      const { cwd = place.cwd } = config;
      const command = config.command?.match(/[\\/]/) ? resolve(cwd, config.command) : config.command;
      server.#client = await McpClient.connect({ ...config, command }, { cwd, clearEnv: true, env }, signal);
      await server.#listTools(server.#client, signal);
      const { instructions } = server.#client;
      const limit = sizeText(MAX_INSTRUCTIONS_BYTES);
      if (instructions.length <= MAX_INSTRUCTIONS_BYTES) server.instructions = instructions;
      else place.warn?.(`the instructions of MCP server ${name} are left out: over ${limit}`);
    } catch (error) {
      server.error = messageOf(error);
      await server.close();
    }
    return server;
  }

  private constructor(readonly name: string, private readonly warn: Place["warn"]) {}

  /** Lists the tools anew if the server has said that they changed, and tells whether it did. */
  async refresh(signal: AbortSignal): Promise<boolean> {
    if (this.error || !this.#client?.toolsChanged) return false;
    await this.#listTools(this.#client, signal);
    return true;
  }

  async close(): Promise<void> {
    await this.#client?.close();
  }

  async #listTools(client: McpClient, signal: AbortSignal): Promise<void> {
    const tools = new Map<string, Tool>();
    for (const definition of await client.list("tools", signal)) {
      try {
        const tool = mcpTool(this.name, definition, client);
        if (tools.has(tool.name)) throw new UserError(`another is also named ${tool.name}`);
        tools.set(tool.name, tool);
      } catch (error) {
        this.warn?.(`a tool of MCP server ${this.name} is left out: ${plainLine(messageOf(error), 200)}`);
      }
    }
    this.tools = [...tools.values()];
  }
}
