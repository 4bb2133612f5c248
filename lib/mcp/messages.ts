// JSON-RPC messages as they travel: a line of bytes for each, or for each batch.
import { UserError } from "../base/errors.ts";
import { isObject, type JsonObject, tryParseJson } from "../base/json.ts";
import { sizeText } from "../base/limits.ts";
import { concatBytes } from "../base/streams.ts";

export const INTERNAL_ERROR = -32603;
const NEWLINE = 10;

/** Each line with its ending, untouched. Throws a UserError at one of more than `limit` bytes. */
export async function* rawLines(chunks: AsyncIterable<Uint8Array>, limit: number): AsyncGenerator<Uint8Array> {
  let pieces: Uint8Array[] = [];
  let size = 0;
  for await (let chunk of chunks) {
    while (chunk.length > 0) {
      const piece = chunk.subarray(0, chunk.indexOf(NEWLINE) + 1 || chunk.length);
      chunk = chunk.subarray(piece.length);
      pieces.push(piece);
      size += piece.length;
      if (size > limit) throw new UserError(`a message is larger than the limit of ${sizeText(limit)}`);
      if (piece.at(-1) !== NEWLINE) continue;
      yield concatBytes(pieces);
      [pieces, size] = [[], 0];
    }
  }
  if (size > 0) yield concatBytes(pieces);
}

/** None where the line is not JSON: many servers log to standard output. Ids are exact, however large. */
export function messagesIn(line: Uint8Array): JsonObject[] {
  const messages = objectsIn([tryParseJson(new TextDecoder().decode(line))].flat());
  const isRounded = (id: unknown): boolean => typeof id === "number" && Math.abs(id) > Number.MAX_SAFE_INTEGER;
  if (!messages.some((message) => isRounded(message.id) || isRounded(paramsOf(message).requestId))) return messages;
  return objectsIn([parseExactly(line) ?? messages].flat());
}

interface ExactJson {
  parse(text: string, revive: (key: string, value: unknown, context: { source: string }) => unknown): unknown;
  rawJSON(source: string): object;
  isRawJSON(value: unknown): boolean;
}

const EXACT_JSON = JSON as unknown as ExactJson;

/** Like `tryParseJson`, but a number that JavaScript would round or respell is written out again as it came. */
export function parseExactly(line: Uint8Array): unknown {
  try {
    return EXACT_JSON.parse(
      new TextDecoder().decode(line),
      (_, value, { source }) =>
        typeof value === "number" && String(value) !== source ? EXACT_JSON.rawJSON(source) : value,
    );
  } catch {
    return undefined;
  }
}

export function isExactNumber(value: unknown): boolean {
  return EXACT_JSON.isRawJSON(value);
}

export function lineOf(message: unknown): Uint8Array {
  return new TextEncoder().encode(`${JSON.stringify(message)}\n`);
}

/** For maps: 1 and "1" are two ids. */
export function keyOf(id: unknown): string {
  return JSON.stringify(id ?? null);
}

export function isRequest(message: JsonObject): boolean {
  return "method" in message && "id" in message;
}

export function isResponse(message: JsonObject): boolean {
  return "result" in message || "error" in message;
}

export function paramsOf({ params }: JsonObject): JsonObject {
  return isObject(params) ? params : {};
}

/** The key of the request that this message calls off, if it does. */
export function cancelledBy(message: JsonObject): string | undefined {
  return message.method === "notifications/cancelled" ? keyOf(paramsOf(message).requestId) : undefined;
}

export function objectsIn(list: unknown): JsonObject[] {
  return Array.isArray(list) ? list.filter((item) => isObject(item) && !isExactNumber(item)) : [];
}
