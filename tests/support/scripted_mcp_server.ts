// An MCP server that says what a test wants it to: over stdio as a program, whose argument is the script, or over HTTP.
// Any tool answers with its argument `result`, and replaces the list of tools with its argument `tools`.
// deno-lint-ignore-file no-explicit-any
import process from "node:process";
import { createInterface } from "node:readline";

export interface McpScript {
  instructions?: string;
  tools?: unknown[];
  /** Each with the `text` of its one message. */
  prompts?: any[];
  /** Speaks only revision 2026-07-28. */
  modern?: boolean;
}

function scripted({ instructions, tools = [], prompts = [], modern }: McpScript) {
  const capabilities = { tools: { listChanged: true }, prompts: {} };
  const serverInfo = { name: "scripted", version: "1" };
  return ({ id, method, params }: any): object[] => {
    if (id === undefined || !method) return [];
    const changes = params?.arguments?.tools ? [{ jsonrpc: "2.0", method: "notifications/tools/list_changed" }] : [];
    tools = params?.arguments?.tools ?? tools;
    const text = prompts.find(({ name }) => name === params?.name)?.text;
    const result = {
      ...modern
        ? { "server/discover": { supportedVersions: ["2026-07-28"], capabilities, instructions } }
        : { initialize: { protocolVersion: "2025-06-18", capabilities, serverInfo, instructions } },
      "tools/list": { tools },
      "tools/call": params?.arguments?.result ?? { content: [{ type: "text", text: "called" }] },
      "prompts/list": { prompts: prompts.map((prompt) => ({ ...prompt, text: undefined })) },
      "prompts/get": text && { messages: [{ role: "user", content: { type: "text", text } }] },
    }[method as string];
    const era = modern && { resultType: "complete", ttlMs: 0, cacheScope: "private" };
    const body = result ? { result: { ...era, ...result } } : { error: { code: -32601, message: "no such method" } };
    return [...changes, { jsonrpc: "2.0", id, ...body }];
  };
}

/** `intercept` may answer in the server's place. */
export function startMcpServer(script: McpScript, intercept: (request: Request, message: any) => any = () => {}) {
  const answer = scripted(script);
  const sessions = new Set<string | null>();
  const requests: { method: string; headers: Headers; text: string; message: any }[] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { method, headers } = request;
    const text = await request.text();
    const message = text ? JSON.parse(text) : {};
    requests.push({ method, headers, text, message });
    const instead = await intercept(request, message);
    if (instead) return instead;
    if (method !== "POST") return new Response(null, { status: 405 });
    const reply = new Headers({ "content-type": "text/event-stream" });
    if (message.method === "initialize" && !script.modern) {
      reply.set("mcp-session-id", crypto.randomUUID());
      sessions.add(reply.get("mcp-session-id"));
    } else if (!script.modern && !sessions.has(headers.get("mcp-session-id"))) {
      return new Response(null, { status: 404 });
    }
    const events = answer(message).map((each) => `data: ${JSON.stringify(each)}\n\n`).join("");
    return events ? new Response(events, { headers: reply }) : new Response(null, { status: 202 });
  });
  const url = `http://127.0.0.1:${server.addr.port}/mcp`;
  return { url, requests, sessions, [Symbol.asyncDispose]: () => server.shutdown() };
}

if (import.meta.main) {
  const answer = scripted(JSON.parse(Deno.args[0]));
  for await (const line of createInterface({ input: process.stdin })) {
    for (const message of answer(JSON.parse(line))) console.log(JSON.stringify(message));
  }
}
