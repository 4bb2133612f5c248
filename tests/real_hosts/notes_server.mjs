// An MCP server with one tool, `get`, which returns the file named on the command line.
import { readFileSync } from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "notes", version: "1" },
  }),
  "tools/list": () => ({
    tools: [{
      name: "get",
      description: "Gets the note",
      inputSchema: { type: "object", properties: {} },
      annotations: { readOnlyHint: true },
    }],
  }),
  "tools/call": () => ({ content: [{ type: "text", text: readFileSync(process.argv[2], "utf8") }] }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const reply = METHODS[method] ? { result: METHODS[method](params) } : { error: { code: -32601, message: "unknown" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
}
