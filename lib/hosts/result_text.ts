// Finds the text in a tool's result, whatever its shape, so that a tool unknown to mm is checked too.
import { UserError } from "../base/errors.ts";
import { isObject } from "../base/json.ts";
import { stringOf } from "./fields.ts";

/** A string as it is; of content blocks, their texts; of any other JSON, a line for each key and string. */
export function resultText(result: unknown): string {
  if (result === undefined) throw new UserError("the event holds no result");
  const lines: string[] = [];
  // A stack and no recursion: a tool decides how deep its result is nested.
  const pending: [label: string, value: unknown][] = [["", result]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [label, value] = next;
    if (typeof value !== "object" || value === null) {
      if (label || value !== null) lines.push(label ? `${label}: ${value}` : String(value));
      continue;
    }
    if (label) lines.push(`${label}:`);
    for (const child of childrenOf(value).reverse()) pending.push(child);
  }
  return lines.join("\n");
}

/** Keys of MCP's and Gemini's envelopes, which the model never sees. */
const ENVELOPE_KEYS = new Set(["text", "content", "structuredContent"]);

function childrenOf(value: object): [string, unknown][] {
  if (!isObject(value)) return (value as unknown[]).map((item) => ["", item]);
  const isMedia = /^(image|audio|video)\/|^application\/pdf$/.test(stringOf(value.mimeType ?? value.media_type) ?? "");
  return Object.entries(value)
    .filter(([key, item]) => !(key === "type" && item === "text") && !(isMedia && isEncodedBytes(key, item)))
    .map(([key, item]) => [ENVELOPE_KEYS.has(key) ? "" : key, item]);
}

function isEncodedBytes(key: string, value: unknown): boolean {
  return (key === "data" || key === "blob") && typeof value === "string" && !/[^A-Za-z0-9+/=]/.test(value);
}
