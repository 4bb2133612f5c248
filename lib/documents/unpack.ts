// From a document to its sections, down through the files inside it. Those are treated as a folder's would be.
import { messageOf, UserError } from "../base/errors.ts";
import { MAX_DOCUMENT_DEPTH, MAX_DOCUMENT_MEMBERS, MAX_UNPACKED_BYTES, sizeText } from "../base/limits.ts";
import { decodeText } from "../text/decode.ts";
import { documentFormat, hasTextName, isWordless, packedFormat, unreadIn } from "../text/formats.ts";
import type { Member, Section } from "./section.ts";

/** What a document holds in all, its nested ones included. */
class Tally {
  #members = 0;
  #bytes = 0;

  /** Called before a member is unpacked, so that a bomb is refused for what it declares. */
  readonly admit = (size: number): void => {
    if (++this.#members > MAX_DOCUMENT_MEMBERS) {
      throw new UserError(`it has more than the limit of ${MAX_DOCUMENT_MEMBERS} members; unpack it first`);
    }
    if ((this.#bytes += size) > MAX_UNPACKED_BYTES) {
      throw new UserError(`it unpacks to more than the limit of ${sizeText(MAX_UNPACKED_BYTES)}`);
    }
  };
}

/** Never throws: a fault becomes a section that says what was not read. */
export async function* sectionsOf(
  bytes: Uint8Array,
  path: string[] = [],
  tally: Tally = new Tally(),
): AsyncGenerator<Section> {
  const member = path.join("!/") || undefined;
  try {
    if (path.length > MAX_DOCUMENT_DEPTH) {
      throw new UserError(`it is nested deeper than the limit of ${MAX_DOCUMENT_DEPTH}; unpack it first`);
    }
    const { contents } = await (documentFormat(bytes) === "pdf" ? import("./pdf.ts") : import("./zip.ts"));
    for await (const found of contents(bytes, tally.admit)) {
      if ("bytes" in found) yield* memberSections(found, [...path, found.name], tally);
      else yield { member, ...found };
    }
  } catch (error) {
    yield { member, unread: causeOf(error) };
  }
}

async function* memberSections(file: Member, path: string[], tally: Tally): AsyncGenerator<Section> {
  const member = path.join("!/");
  try {
    const bytes = await file.bytes();
    if (documentFormat(bytes)) {
      if (hasTextName(file.name)) yield { member, text: decodeText(bytes) };
      return yield* sectionsOf(bytes, path, tally);
    }
    const packed = packedFormat(bytes);
    if (packed) throw new UserError(packed);
    if (isWordless(file.name, bytes)) return;
    const text = decodeText(bytes);
    if (file.isOfficeXml) yield { member, text: (await import("./office_xml.ts")).wordsOf(text) };
    else yield { member, text, unread: unreadIn(bytes) };
  } catch (error) {
    yield { member, unread: causeOf(error) };
  }
}

function causeOf(error: unknown): string {
  return error instanceof UserError
    ? error.message
    : `it is damaged, or of a kind that mm cannot read (${messageOf(error)})`;
}
