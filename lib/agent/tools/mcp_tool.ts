// One tool of an MCP server, as one of ours.
import type { CallToolResult } from "@modelcontextprotocol/client";
import { messageOf, UserError } from "../../base/errors.ts";
import { isObject, tryParseJson } from "../../base/json.ts";
import type { McpClient } from "../../mcp/client.ts";
import { objectSchema } from "../../mcp/input_schema.ts";
import type { Tool, ToolResult } from "./tool.ts";

// Chat servers take no longer name, and no dots.
const LONGEST_NAME = 64;

/** A missing description or schema is forgiven. Throws a UserError for a tool that could not be called. */
export function mcpTool(server: string, definition: unknown, client: Pick<McpClient, "callTool">): Tool {
  if (!isObject(definition) || typeof definition.name !== "string") throw new UserError("it has no name");
  const { name, description } = definition;
  const schema = definition.inputSchema ?? {};
  if (!isObject(schema) || ![schema.type ?? "object"].flat().includes("object")) {
    throw new UserError(`the inputSchema of ${name} describes no object`);
  }
  return {
    name: exposedName(`${server}_${name}`),
    aliases: [`mcp__${server}__${name}`],
    description: typeof description === "string" ? description : "",
    parameters: objectSchema(schema),
    async run(input, { approve, forHook, signal }): Promise<ToolResult> {
      await approve({ kind: "call" }, `call ${name} of the MCP server ${server} with ${JSON.stringify(input)}`);
      const result = await client.callTool(name, input, signal).catch((error) => {
        throw new UserError(`MCP server ${server}: ${messageOf(error)}`);
      });
      return { output: textOf(forHook ? { content: result.content } : result), isError: result.isError === true };
    },
  };
}

function exposedName(full: string): string {
  const name = full.replace(/[^\w-]/g, "_");
  if (name.length <= LONGEST_NAME) return name;
  const hash = [...full].reduce((sum, character) => Math.imul(sum, 31) + character.codePointAt(0)! >>> 0, 0);
  return `${name.slice(0, LONGEST_NAME - 9)}_${hash.toString(16)}`;
}

/** The structured part is added unless the text is a copy of it. */
function textOf({ content = [], structuredContent }: CallToolResult): string {
  const parts = content.map((part): string => {
    if (part.type === "text") return part.text;
    if (part.type === "resource_link") return `[Link: ${part.name} ${part.uri}]`;
    if (part.type !== "resource") return `[${part.mimeType} is not shown.]`;
    return "text" in part.resource ? part.resource.text : `[${part.resource.uri} is not text.]`;
  });
  if (structuredContent === undefined) return parts.join("\n");
  const structured = JSON.stringify(structuredContent);
  const values = Object.values(structuredContent ?? {});
  const isCopy = (part: string): boolean =>
    JSON.stringify(tryParseJson(part)) === structured || values.length === 1 && values[0] === part;
  return (parts.some(isCopy) ? parts : [...parts, structured]).join("\n");
}
