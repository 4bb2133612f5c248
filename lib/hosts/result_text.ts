// Finds the text in a tool's result, whatever its shape, so that a tool unknown to mm is checked too.
import { UserError } from "../base/errors.ts";
import { isObject } from "../base/json.ts";
import { stringOf } from "./fields.ts";

/** A string as it is; of content blocks, their texts; of any other JSON, a line for each key and string. */
export function resultText(result: unknown): string {
  if (result === undefined) throw new UserError("the event holds no result");
  const lines: string[] = [];
  let hasMedia = false;
  let hasText = false;
  // A stack and no recursion: a tool decides how deep its result is nested.
  const pending: [label: string, value: unknown][] = [["", result]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [label, value] = next;
    if (typeof value !== "object" || value === null) {
      hasText ||= typeof value === "string" && value !== "" && !isMediaLabel(label, value);
      if (label || value !== null) lines.push(label ? `${label}: ${value}` : String(value));
      continue;
    }
    hasMedia ||= isMedia(value);
    if (label) lines.push(`${label}:`);
    for (const child of childrenOf(value).reverse()) pending.push(child);
  }
  if (hasMedia && !hasText) throw new UserError("the result is an image, a sound or a PDF, and not text");
  return lines.join("\n");
}

/** Keys of MCP's and Gemini's envelopes, which the model never sees. */
const ENVELOPE_KEYS = new Set(["text", "content", "structuredContent"]);

function childrenOf(value: object): [string, unknown][] {
  if (!isObject(value)) return (value as unknown[]).map((item) => ["", item]);
  const holdsMedia = isMedia(value);
  return Object.entries(value)
    .filter(([key, item]) => !(key === "type" && item === "text") && !(holdsMedia && isEncodedBytes(key, item)))
    .map(([key, item]) => [ENVELOPE_KEYS.has(key) ? "" : key, item]);
}

function isMedia(value: object): boolean {
  const type = isObject(value) && stringOf(value.mimeType ?? value.media_type);
  return /^(image|audio|video)\/|^application\/pdf$/.test(type || "");
}

function isMediaLabel(key: string, value: string): boolean {
  return /^(type|mimeType|media_type)$/.test(key) && /^[\w/+-]{1,30}$/.test(value);
}

function isEncodedBytes(key: string, value: unknown): boolean {
  return (key === "data" || key === "blob") && typeof value === "string" && !/[^A-Za-z0-9+/=]/.test(value);
}
