// A file's JSON records, one at a time: the lines of JSON Lines, or the messages of one large document.
import { JSONParser } from "@streamparser/json";
import { UserError } from "../base/errors.ts";
import { gunzipChunks, isGzip } from "../base/gunzip.ts";
import { isObject, type JsonObject, tryParseJson } from "../base/json.ts";
import { MAX_RECORD_LENGTH, sizeText } from "../base/limits.ts";
import { decodeStream } from "../text/decode.ts";
import { splitLines } from "../text/lines.ts";

export type Item =
  /** `fields` are those that stand before the document's messages, at least. */
  | { type: "document"; fields: JsonObject }
  | { type: "record"; record: JsonObject }
  /** Cut off, or no JSON object. */
  | { type: "damaged" }
  /** Something whole that could not be read, and that may hold a result. */
  | { type: "unread"; cause: string };

export class BrokenJson extends UserError {}

const HEAD_LENGTH = 1024 * 1024;
const TOO_LONG = `is longer than the limit of ${sizeText(MAX_RECORD_LENGTH)}`;

export async function* itemsOf(source: AsyncGenerator<Uint8Array>): AsyncGenerator<Item> {
  const [[first = new Uint8Array()], bytes] = await peek(source, (head) => head.length > 0);
  const [head, text] = await peek(decodeStream(isGzip(first) ? gunzipChunks(bytes, "it") : bytes), showsLayout);
  yield* isJsonLines(head) ? lineItems(text) : streamedItems(text);
}

/** The first chunks, and all of them again. A pipe can be read only once. */
async function peek<Chunk>(
  source: AsyncGenerator<Chunk>,
  isEnough: (head: Chunk[]) => boolean,
): Promise<[Chunk[], AsyncGenerator<Chunk>]> {
  const head: Chunk[] = [];
  for (let next; !isEnough(head) && !(next = await source.next()).done;) head.push(next.value);
  async function* whole(): AsyncGenerator<Chunk> {
    try {
      yield* head;
      yield* source;
    } finally {
      await source.return(undefined);
    }
  }
  return [head, whole()];
}

function showsLayout(head: string[]): boolean {
  const text = head.join("").trimStart();
  return text.length > HEAD_LENGTH || text.split("\n", 3).length === 3;
}

/** The second line counts too, since the first may be damaged, unless the first opens a list. */
function isJsonLines(head: string[]): boolean {
  const lines = head.join("").trimStart().split("\n", 2);
  return !lines[0].trimEnd().endsWith("[") &&
    lines.some((line) => line.startsWith("{") && isObject(tryParseJson(line)));
}

async function* lineItems(text: AsyncIterable<string>): AsyncGenerator<Item> {
  // Only the first record decides, since some agents' records have `messages` of their own.
  let holdsDocuments: boolean | undefined;
  for await (const line of splitLines(text, MAX_RECORD_LENGTH)) {
    if (line.tooLong) yield { type: "unread", cause: `line ${line.number} ${TOO_LONG}` };
    if (line.text.trim() === "") continue;
    const value = tryParseJson(line.text);
    const { messages, ...fields } = isObject(value) ? value : {} as JsonObject;
    if (isObject(value)) holdsDocuments ??= Array.isArray(messages);
    if (holdsDocuments && Array.isArray(messages)) {
      yield* [{ type: "document", fields } as const, ...messages.map(itemOf)];
    } else yield itemOf(value);
  }
}

/** For a document of any size. Each message leaves the parser's memory as soon as it is whole. */
async function* streamedItems(text: AsyncIterable<string>): AsyncGenerator<Item> {
  const items: Item[] = [];
  const parser = new JSONParser({ separator: "", stringBufferSize: 64 * 1024 });
  let inDocument = false;
  parser.onValue = ({ value, parent, stack }): void => {
    const isMessage = Array.isArray(parent) &&
      (stack.length === 1 || stack.length === 2 && stack[1].key === "messages");
    if (isMessage) {
      if (!inDocument) items.push({ type: "document", fields: { ...stack[1]?.value, messages: undefined } });
      inDocument = true;
      items.push(itemOf(parent.pop()));
    } else if (stack.length === 0) {
      if (!inDocument) items.push(itemOf(value));
      inDocument = false;
    }
  };

  let pending = 0;
  for await (const chunk of text) {
    const isJson = succeeds(() => parser.write(chunk));
    pending = items.length > 0 ? 0 : pending + chunk.length;
    yield* items.splice(0);
    if (!isJson) throw new BrokenJson("its JSON is broken, and what follows the fault was not read");
    if (pending > MAX_RECORD_LENGTH) throw new UserError(`a message ${TOO_LONG}, and what follows it was not read`);
  }
  if (!succeeds(() => parser.end())) yield { type: "damaged" };
}

function itemOf(value: unknown): Item {
  return isObject(value) ? { type: "record", record: value } : { type: "damaged" };
}

function succeeds(action: () => void): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}
