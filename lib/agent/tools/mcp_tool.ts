// One tool of an MCP server, as one of ours.
import type { CallToolResult, Tool as McpDefinition } from "@modelcontextprotocol/client";
import { type JsonObject, tryParseJson } from "../../base/json.ts";
import type { Tool, ToolResult } from "./tool.ts";

// Chat servers take no longer name, and no dots.
const LONGEST_NAME = 64;

export function mcpTool(
  server: string,
  { name, description = "", inputSchema }: McpDefinition,
  call: (input: JsonObject, signal: AbortSignal) => Promise<CallToolResult>,
): Tool {
  const { $schema: _, ...schema } = inputSchema;
  return {
    name: exposedName(`${server}_${name}`),
    aliases: [`mcp__${server}__${name}`],
    description,
    parameters: { properties: {}, ...schema },
    async run(input, { approve, forHook, signal }): Promise<ToolResult> {
      await approve({ kind: "call" }, `call ${name} of the MCP server ${server} with ${JSON.stringify(input)}`);
      const result = await call(input, signal);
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
