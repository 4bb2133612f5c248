// An MCP server that does what well-kept ones do not: it logs to standard output, hangs and dies on request.
// Its arguments are the names of further tools. With `--new-only` it refuses the old handshake.
import { createInterface } from "node:readline";
import process from "node:process";

const newOnly = Deno.args.includes("--new-only");
const names = ["say", "fail", "hang", "die", "env", ...Deno.args.filter((name) => name !== "--new-only")];
const serverInfo = { name: "odd", version: "1" };
const capabilities = { tools: {} };
const text = (text: string) => ({ content: [{ type: "text", text }] });

function call(name: string, input: { text?: string }) {
  if (name === "die") {
    console.error("out of cheese");
    Deno.exit(3);
  }
  if (name === "hang") return undefined;
  if (name === "env") return text(JSON.stringify(Deno.env.toObject()));
  return { ...text(input.text ?? JSON.stringify(input)), isError: name === "fail" };
}

function page(start: number) {
  const tools = names.slice(start, start + 2).map((name) => ({ name, inputSchema: { type: "object" } }));
  return { tools, nextCursor: start + 2 < names.length ? String(start + 2) : undefined };
}

console.log("odd server starting");
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const reply = (body: object) => console.log(JSON.stringify({ jsonrpc: "2.0", id, ...body }));
  const result = (value?: object) =>
    value && reply({ result: newOnly ? { resultType: "complete", ttlMs: 0, cacheScope: "private", ...value } : value });
  if (id === undefined) continue;
  if (method === "initialize" && !newOnly) result({ protocolVersion: "2025-06-18", capabilities, serverInfo });
  else if (method === "server/discover" && newOnly) result({ supportedVersions: ["2026-07-28"], capabilities });
  else if (method === "tools/list") result(page(Number(params?.cursor ?? 0)));
  else if (method === "tools/call") result(call(params.name, params.arguments));
  else reply({ error: { code: -32601, message: "no such method" } });
}
