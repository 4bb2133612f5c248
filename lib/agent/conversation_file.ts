// A conversation on disk: JSON Lines, a header and then one entry a line, only ever appended to.
import { dirname } from "node:path";
import { messageOf, UserError } from "../base/errors.ts";
import { type JsonObject, tryParseJson } from "../base/json.ts";
import { z } from "../config/schema.ts";
import { type Mask, maskedValue } from "../text/secrets.ts";
import { APIS, type AssistantMessage, type Message, PICTURE_TYPES } from "./chat/chat.ts";
import { type Entry, FORMAT_VERSION } from "./conversation.ts";

export interface Header {
  type: "conversation";
  version: number;
  id: string;
  cwd: string;
  created: string;
}

export class ConversationWriter {
  readonly #unwritten: string[];
  #file?: Deno.FsFile;
  #failing = false;

  /** `header` is for a new file, which is made at the first entry. It is not masked: `-continue` matches its folder. */
  constructor(
    private readonly path: string,
    header: Header | undefined,
    private readonly mask: Mask,
    private readonly warn: (message: string) => void,
  ) {
    this.#unwritten = header ? [JSON.stringify(header)] : [];
  }

  /** Never throws. What a full disk refuses is kept, and written once there is room. */
  append(entry: Entry): void {
    this.#unwritten.push(JSON.stringify(maskedEntry(entry, this.mask)));
    try {
      this.#file ??= this.#open();
      for (; this.#unwritten.length > 0; this.#unwritten.shift()) appendLine(this.#file, this.#unwritten[0]);
      this.#failing = false;
    } catch (error) {
      if (!this.#failing) this.warn(`this conversation is not being saved: ${messageOf(error)}`);
      this.#failing = true;
    }
  }

  #open(): Deno.FsFile {
    Deno.mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    const file = Deno.openSync(this.path, { read: true, append: true, create: true, mode: 0o600 });
    // A writer that was killed may have left half a line.
    if (!endsWithLineBreak(file)) this.#unwritten.unshift("");
    return file;
  }
}

function maskedEntry(entry: Entry, mask: Mask): Entry {
  const masked = (message: Message): Message => {
    if (message.role !== "user") return maskedValue(message, mask);
    // Megabytes of base64 hold the shape of a key by chance, and a mask there would ruin the picture.
    return { ...message, content: mask(message.content) };
  };
  if (entry.type === "message") return { ...entry, message: masked(entry.message) };
  return { ...entry, messages: entry.messages.map(masked) };
}

function endsWithLineBreak(file: Deno.FsFile): boolean {
  if (file.statSync().size === 0) return true;
  const last = new Uint8Array(1);
  file.seekSync(-1, Deno.SeekMode.End);
  file.readSync(last);
  return last[0] === 10;
}

/** Writes all of the line or none. */
function appendLine(file: Deno.FsFile, line: string): void {
  const bytes = new TextEncoder().encode(`${line}\n`);
  let written = 0;
  try {
    while (written < bytes.length) written += file.writeSync(bytes.subarray(written));
  } catch (error) {
    file.truncateSync(file.statSync().size - written);
    throw error;
  }
}

export function parseHeader(line: string): Header | undefined {
  const shape = { id: z.string(), version: z.number(), cwd: z.string(), created: z.string() };
  return z.object({ type: z.literal("conversation"), ...shape }).safeParse(tryParseJson(line)).data;
}

/** `damaged` counts the lines that were left out, as after a kill in mid-write. */
export function parseConversation(text: string, name: string): { header: Header; entries: Entry[]; damaged: number } {
  const [first = "", ...lines] = text.split("\n").filter((line) => line.trim() !== "");
  const header = parseHeader(first);
  if (!header) throw new UserError(`${name} is not a saved conversation`);
  if (header.version > FORMAT_VERSION) throw new UserError(`${name} was saved by a newer mm; update mm to resume it`);
  const schema = entrySchema();
  const entries = lines.flatMap((line) => schema.safeParse(tryParseJson(line)).data ?? []);
  return { header, entries, damaged: lines.length - entries.length };
}

function entrySchema(): z.ZodType<Entry> {
  const object = z.record(z.string(), z.unknown());
  const content = z.string();
  const picture = z.object({ mediaType: z.enum(PICTURE_TYPES), data: z.string() });
  const native = z.object({
    api: z.enum(APIS),
    model: z.string().optional(),
    parts: z.array(object),
    fields: object.optional(),
    seal: z.string().optional(),
  });
  const message = z.discriminatedUnion("role", [
    z.object({ role: z.literal("user"), content, pictures: z.array(picture).optional() }),
    z.object({ role: z.literal("tool"), content, callId: z.string(), isError: z.boolean() }),
    z.object({
      role: z.literal("assistant"),
      content,
      calls: z.array(z.object({ id: z.string(), name: z.string(), input: object })),
      reasoning: z.object({ field: z.enum(["reasoning", "reasoning_content"]), text: z.string() }).optional(),
      native: native.optional(),
      thinking: z.array(object).optional(),
    }).transform(withThinkingAsNative),
  ]);
  return z.discriminatedUnion("type", [
    z.object({ type: z.literal("message"), message }),
    z.object({ type: z.literal("compacted"), messages: z.array(message) }),
  ]);
}

/** 0.1.0 saved Anthropic's thinking blocks apart from the text. */
function withThinkingAsNative(
  { thinking, ...message }: AssistantMessage & { thinking?: JsonObject[] },
): AssistantMessage {
  if (!thinking) return message;
  return { ...message, native: { api: "anthropic", parts: [...thinking, { type: "text", text: message.content }] } };
}
