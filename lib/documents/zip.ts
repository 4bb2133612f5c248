// The members of a zip archive. An office document is one, with its text in XML.
import {
  type FileEntry,
  Uint8ArrayReader,
  WARNING_APPENDED_DATA,
  WARNING_MULTIPLE_END_OF_CENTRAL_DIRECTORY,
  WARNING_PREPENDED_CENTRAL_DIRECTORY,
  WARNING_PREPENDED_DATA,
  WARNING_TRAILING_CENTRAL_DIRECTORY_DATA,
  ZipReader,
} from "@zip.js/zip.js/lib/zip-core-custom.js";
import { UserError } from "../base/errors.ts";
import { MAX_TEXT_BYTES, sizeText } from "../base/limits.ts";
import { decodeText } from "../text/decode.ts";
import type { Member, Section } from "./section.ts";

/** Word, Excel and PowerPoint files have the first, and OpenDocument files the second. */
const OFFICE_INDEXES = ["[Content_Types].xml", "META-INF/manifest.xml"];
const XML_NAME = /\.(?:xml|rels|vml|rdf)$/i;
const PRINTER_SETTINGS = /\/printerSettings\d*\.bin$/;
const IN_GIT_FOLDER = /(?:^|\/)\.git\//;
/** Where another program may find members that this one does not. */
const STRAY_DATA: string[] = [
  WARNING_APPENDED_DATA,
  WARNING_MULTIPLE_END_OF_CENTRAL_DIRECTORY,
  WARNING_PREPENDED_CENTRAL_DIRECTORY,
  WARNING_PREPENDED_DATA,
  WARNING_TRAILING_CENTRAL_DIRECTORY_DATA,
];

export async function* contents(bytes: Uint8Array, admit: (size: number) => void): AsyncGenerator<Section | Member> {
  // Nothing is written to disk, so any name is safe.
  const options = { useWebWorkers: false, checkCrc32: true, filenameValidation: "tolerant" } as const;
  const archive = new ZipReader(new Uint8ArrayReader(bytes), options);
  const files: FileEntry[] = [];
  const comments: string[] = [];
  for await (const entry of archive.getEntriesGenerator()) {
    admit(entry.uncompressedSize);
    if (entry.comment) comments.push(entry.comment);
    if (entry.uncompressedSize > 0 || entry.compressedSize > 0) files.push(entry as FileEntry);
  }
  yield { text: [decodeText(archive.comment), ...comments].join("\n") };
  if (archive.warnings?.some(({ reason }) => STRAY_DATA.includes(reason))) {
    yield { unread: "it holds data outside its members; unpack it first" };
  }
  const isOffice = files.some(({ filename }) => OFFICE_INDEXES.includes(filename) || filename === "word/document.xml");
  for (const file of files) {
    const name = file.filename;
    if (IN_GIT_FOLDER.test(name) || (isOffice && PRINTER_SETTINGS.test(name))) continue;
    yield { name, isOfficeXml: isOffice && XML_NAME.test(name), bytes: () => unpacked(file) };
  }
}

/** The library stops at a member that outgrows its declared size. */
async function unpacked(file: FileEntry): Promise<Uint8Array> {
  if (file.encrypted) throw new UserError("it is encrypted; unpack it first");
  if (file.uncompressedSize > MAX_TEXT_BYTES) {
    throw new UserError(`it is larger than the limit of ${sizeText(MAX_TEXT_BYTES)}`);
  }
  return new Uint8Array(await file.arrayBuffer());
}
