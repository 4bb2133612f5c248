// Connects to an MCP server. The client is heavy, so this file is loaded only where an agent file names one.
import { resolve } from "node:path";
import {
  type CallToolResult,
  Client,
  StreamableHTTPClientTransport,
  type Tool as Definition,
  type Transport,
} from "@modelcontextprotocol/client";
import { expandHeaders, expandVariables } from "../base/expand_variables.ts";
import { fetchFailure } from "../base/fetch_failure.ts";
import type { JsonObject } from "../base/json.ts";
import { VERSION } from "../base/version.ts";
import { settlesWithin, withDeadline } from "../base/with_deadline.ts";
import { formatDuration } from "../config/duration.ts";
import type { McpServerConfig } from "../config/mcp_config.ts";
import { plainLine } from "../text/plain.ts";
import { ProcessTransport } from "./stdio.ts";

interface Tool {
  definition: Definition;
  call(input: JsonObject, signal: AbortSignal): Promise<CallToolResult>;
}

export interface McpServer {
  name: string;
  tools: Tool[];
  /** Why it has no tools, in one plain line. */
  error?: string;
  close(): Promise<void>;
}

export interface Place {
  cwd: string;
  env: Record<string, string | undefined>;
}

// The user waits for a silent server before the first prompt.
const CONNECT_MS = 20_000;
const CALL_MS = 60_000;

// A server is someone else's program, so it does not inherit the user's keys.
const INHERITED =
  /^(HOME|LOGNAME|PATH|SHELL|TERM|USER|LANG|TMPDIR|PATHEXT|COMSPEC|SYSTEMROOT|TEMP|USERPROFILE|(LOCAL)?APPDATA)$/i;

/** Never rejects: a server that cannot be reached has an `error` and no tools. */
export async function connectMcpServer(
  name: string,
  config: McpServerConfig,
  place: Place,
  signal: AbortSignal,
): Promise<McpServer> {
  const toConnect = config.timeout ?? CONNECT_MS;
  let transport: Transport | undefined;
  const ending = (): string | undefined => transport instanceof ProcessTransport ? transport.ending : undefined;
  const explain = (error: unknown): string => plainLine(withoutSecrets(ending() ?? fetchFailure(error), config), 300);
  const close = async (): Promise<void> => {
    if (transport instanceof StreamableHTTPClientTransport) await settlesWithin(transport.terminateSession(), 1000);
    await transport?.close().catch(() => {});
  };
  const connect = async (mode: "legacy" | "auto", signal: AbortSignal): Promise<Tool[]> => {
    signal.throwIfAborted();
    const client = new Client({ name: "mm", version: VERSION }, { versionNegotiation: { mode } });
    const options = { signal, timeout: toConnect };
    await client.connect(transport = transportFor(config, place), options);
    const { tools } = client.getServerCapabilities()?.tools ? await client.listTools({}, options) : { tools: [] };
    return tools.map((definition) => ({
      definition,
      call: (input, signal) =>
        client.callTool({ name: definition.name, arguments: input }, { signal, timeout: config.timeout ?? CALL_MS })
          .catch((error) => Promise.reject(new Error(`MCP server ${name}: ${explain(error)}`))),
    }));
  };

  try {
    // Nearly every server knows the old handshake, while some of those stay silent when probed for the new one.
    const tools = await withDeadline(
      toConnect,
      signal,
      (limited) =>
        connect("legacy", limited).catch(async (error) => {
          if (ending()) throw error;
          await close();
          return await connect("auto", limited).catch(() => Promise.reject(error));
        }),
    );
    if (tools) return { name, tools, close };
    await close();
    return {
      name,
      tools: [],
      error: `no answer within ${formatDuration(toConnect)}; raise its timeout if it is just slow`,
      close,
    };
  } catch (error) {
    const explanation = explain(error);
    await close();
    return { name, tools: [], error: explanation, close };
  }
}

function transportFor({ url, headers, command, args = [], env }: McpServerConfig, place: Place): Transport {
  if (url) return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: expandHeaders(headers) } });
  const inherited = Object.entries(Deno.env.toObject()).filter(([name]) => INHERITED.test(name));
  return new ProcessTransport(/[\\/]/.test(command!) ? resolve(place.cwd, command!) : command!, args, {
    cwd: place.cwd,
    clearEnv: true,
    env: { ...Object.fromEntries(inherited), ...place.env, ...expandVariables(env) },
  });
}

/** A server that rejects a token often quotes it. */
function withoutSecrets(message: string, { env, headers }: McpServerConfig): string {
  const words = Object.values({ ...env, ...headers }).flatMap((value) => value.split(/\s+|(?=\$\{)|(?<=\})/));
  const secrets = words.map((word) => word.startsWith("${") ? Deno.env.get(word.slice(2, -1)) ?? "" : word);
  return secrets.filter((word) => word.length >= 8).reduce((text, word) => text.replaceAll(word, "***"), message);
}
