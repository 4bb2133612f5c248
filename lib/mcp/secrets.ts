import type { McpServerConfig } from "../config/mcp_config.ts";

const SHORTEST_SECRET = 8;

/** A server that rejects a token often quotes it. */
export function withoutSecrets(message: string, { env, headers }: McpServerConfig): string {
  const words = Object.values({ ...env, ...headers }).flatMap((value) => value.split(/\s+|(?=\$\{)|(?<=\})/));
  const secrets = words.map((word) => word.startsWith("${") ? Deno.env.get(word.slice(2, -1)) ?? "" : word);
  return secrets.filter((word) => word.length >= SHORTEST_SECRET)
    .reduce((text, word) => text.replaceAll(word, "***"), message);
}
