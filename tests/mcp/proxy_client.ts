// The official client, with `mm mcp proxy` as its server.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { MM, Scratch } from "../support/mm.ts";

export async function throughProxy(
  args: string[],
  options: ConstructorParameters<typeof Client>[1] = {},
  prepare = (_: Client) => {},
) {
  const scratch = new Scratch();
  const client = new Client({ name: "test", version: "1" }, options);
  prepare(client);
  const [command, ...rest] = [...MM, "mcp", "proxy", ...args];
  await client.connect(new StdioClientTransport({ command, args: rest, env: scratch.env, stderr: "ignore" }));
  return Object.assign(client, {
    async [Symbol.asyncDispose]() {
      await client.close();
      await scratch[Symbol.asyncDispose]();
    },
  });
}

export function lines(...messages: (object | string)[]): string {
  return messages.map((each) => typeof each === "string" ? each : `${JSON.stringify({ jsonrpc: "2.0", ...each })}\n`)
    .join("");
}

export function text(text: string) {
  return { content: [{ type: "text", text }] };
}
