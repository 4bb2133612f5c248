// The words of a server that reach a model, as one text for each thing that is checked.
import { Buffer } from "node:buffer";
import { isObject, type JsonObject, textOf } from "../base/json.ts";
import { decodeText, looksBinary } from "../text/decode.ts";
import { mixedEncoding, packedFormat } from "../text/formats.ts";

/** Keywords and short names hold no sentence, and would only thin out the passages around them. */
const NO_PROSE = /^[\w$-]{0,24}$|^https?:\/\/json-schema\.org\/[\w/#-]{1,30}$/;
const MEDIA_KEYS = new Set(["data", "blob"]);
const TEXT_TYPE = /^text\/|[/+](?:json|xml|yaml)\s*(?:;|$)/i;

/** Of a tool, a prompt or a resource: its description first, then every other string, those in its schemas too. */
export function definitionText({ description, icons: _icons, _meta, ...rest }: JsonObject): string {
  return proseIn([description, rest]);
}

/** Of a tool's result, a resource or a prompt that was fetched. Clients differ in which of these parts they show. */
export function resultText({ content, structuredContent, contents, messages }: JsonObject): string {
  const bodies = Array.isArray(contents) ? contents.map((part) => part?.text) : [];
  return proseIn([bodies, content, contents, messages, structuredContent]);
}

export function errorText({ message, data }: JsonObject): string {
  return proseIn([message, data]);
}

function proseIn(value: unknown): string {
  const strings = new Set<string>();
  // A stack and no recursion: the server decides how deep its values are nested.
  for (const pending = [value]; pending.length > 0;) {
    const next = pending.pop();
    if (typeof next === "string" && !NO_PROSE.test(next)) strings.add(next);
    const children = isObject(next) ? keysAndValues(next) : Array.isArray(next) ? next : [];
    for (let index = children.length - 1; index >= 0; index--) pending.push(children[index]);
  }
  return [...strings].join("\n\n");
}

function keysAndValues(object: JsonObject): unknown[] {
  const isMedia = (key: string, value: unknown): boolean =>
    MEDIA_KEYS.has(key) && ("mimeType" in object || "uri" in object) && !/[^A-Za-z\d+/=]/.test(String(value));
  return Object.entries(object).flatMap(([key, value]) => {
    if (typeof value !== "string" || !isMedia(key, value)) return [key, value];
    return key === "blob" ? textsInBlob(value, textOf(object.mimeType)) : [];
  });
}

/** The server chooses the type, so a text is read under any. Behind a false UTF-16 mark, it is read both ways. */
function textsInBlob(base64: string, type: string): string[] {
  const bytes = Buffer.from(base64, "base64");
  if (!TEXT_TYPE.test(type) && (looksBinary(bytes) || packedFormat(bytes))) return [];
  return mixedEncoding(bytes) ? [decodeText(bytes), bytes.toString()] : [decodeText(bytes)];
}
