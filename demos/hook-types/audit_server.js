// The smallest MCP server over stdio. Its one tool, record, appends a line to audit.log.
import process from "node:process";
import { createInterface } from "node:readline";

const inputSchema = { type: "object", properties: { entry: { type: "string" } }, required: ["entry"] };

const methods = {
  "initialize": () => ({
    protocolVersion: "2025-06-18",
    capabilities: { tools: {} },
    serverInfo: { name: "audit", version: "1" },
  }),
  "tools/list": () => ({ tools: [{ name: "record", description: "Add a line to the audit log", inputSchema }] }),
  "tools/call": ({ arguments: { entry } }) => {
    Deno.writeTextFileSync("audit.log", `${new Date().toISOString()} ${JSON.stringify(entry)}\n`, { append: true });
    return { content: [{ type: "text", text: `Recorded in audit.log: ${entry}` }] };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const body = methods[method] ? { result: methods[method](params) } : { error: { code: -32601, message: "unknown" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...body }));
}
