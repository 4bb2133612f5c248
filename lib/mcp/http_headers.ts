// Since revision 2026-07-28, headers repeat parts of a request's body, and a server refuses those that differ.
import { Buffer } from "node:buffer";
import { isObject, type JsonObject } from "../base/json.ts";
import { paramsOf } from "./messages.ts";

const VERSION_KEY = "io.modelcontextprotocol/protocolVersion";

/** Undefined for a message of the older era, which agrees on its version in `initialize`. */
export function versionOf(message: JsonObject): string | undefined {
  const { _meta } = paramsOf(message);
  return isObject(_meta) && typeof _meta[VERSION_KEY] === "string" ? _meta[VERSION_KEY] : undefined;
}

/** `inputSchemas` holds those of the tools that were listed, by name. */
export function mirroredHeaders(message: JsonObject, inputSchemas: Map<unknown, unknown>): [string, string][] {
  const version = versionOf(message);
  if (version === undefined) return [];
  const { name, uri, taskId, arguments: input } = paramsOf(message);
  const values: [string, unknown][] = [
    ["mcp-protocol-version", version],
    ["mcp-method", message.method],
    ["mcp-name", name ?? uri ?? taskId],
    ...message.method === "tools/call" ? markedArguments(inputSchemas.get(name), input) : [],
  ];
  return values.filter(([, value]) => ["string", "number", "boolean"].includes(typeof value))
    .map(([header, value]) => [header, encoded(String(value))]);
}

function* markedArguments(schema: unknown, input: unknown): Generator<[string, unknown]> {
  if (!isObject(schema) || !isObject(schema.properties) || !isObject(input)) return;
  for (const [key, property] of Object.entries(schema.properties)) {
    const header = isObject(property) && property["x-mcp-header"];
    if (typeof header === "string") yield [`mcp-param-${header}`, input[key]];
    yield* markedArguments(property, input[key]);
  }
}

function encoded(value: string): string {
  const looksEncoded = value.startsWith("=?base64?") && value.endsWith("?=");
  const isPlain = /^[\t -~]+$/.test(value) && value === value.trim() && !looksEncoded;
  return isPlain ? value : `=?base64?${Buffer.from(value).toString("base64")}?=`;
}
