// The text of a PDF, whether or not a viewer shows it, and the files that are attached to it.
import { getDocument, OPS, type PDFDocumentProxy, type PDFPageProxy, PDFWorker, VerbosityLevel } from "unpdf/pdfjs";
import { messageOf, UserError } from "../base/errors.ts";
import { isObject } from "../base/json.ts";
import type { Member, Section } from "./section.ts";

/** A page with fewer characters may be a scan with a stamp or a page number on it. */
const SPARSE_PAGE = 100;
/** A picture of more pixels may be a scanned page. It is never decoded. */
const LARGE_PICTURE = 400_000;
/** More shapes than a blank page's background and rules: it may be text in outlines. */
const FEW_SHAPES = 10;
const PICTURES = [OPS.paintImageXObject, OPS.paintInlineImageXObject, OPS.paintImageMaskXObject];
/** What a font without a map to Unicode gives. */
const UNMAPPED = /(?!\s)[\p{Cc}\p{Co}\ufffd]/gu;
/** The keys under which PDF.js gives the words of annotations, form fields, bookmarks and tags. */
const WORDY_KEYS = new Set(
  "str alt title url unsafeUrl alternativeText fieldValue defaultFieldValue displayValue textContent".split(" "),
);

// PDF.js goes on past what it cannot read, and only its warnings tell. This process has no other use for a console.
const LOST_TEXT = [
  /^Warning: (?:Invalid stream|Filter .* not supported)/,
  /^Info: .* in flate stream/,
  /^Warning: (?:loadFont|Font .* not available)/,
  /^Warning: get(?:TextContent|ContentStream) - ignoring/,
];
const DROPPED_PICTURE = /^Warning: Image exceeded maximum/;
const warnings: string[] = [];
console.warn = console.info = (message: unknown): void => void warnings.push(String(message));

export async function* contents(bytes: Uint8Array, admit: (size: number) => void): AsyncGenerator<Section | Member> {
  const pdf = await open(bytes);
  const attachments = new Map(await pdf.getAttachments() ?? []);
  for (let page = 1; page <= pdf.numPages; page++) {
    try {
      const proxy = await pdf.getPage(page);
      const annotations = await proxy.getAnnotations({ intent: "any" });
      for (const { file, fileId } of annotations) if (file) attachments.set(fileId, file);
      const { text, unread } = await pageText(proxy);
      const notes = new Set(wordsIn([annotations, await proxy.getStructTree()]));
      yield { page, text: [text, ...notes].join("\n"), unread };
      proxy.cleanup();
    } catch (error) {
      yield { page, unread: `it is damaged (${messageOf(error)})` };
    }
  }
  yield await properties(pdf);
  for (const [id, { filename, description }] of attachments) {
    const content = await pdf.getAttachmentContent(id);
    admit(content?.length ?? 0);
    yield { text: description };
    if (content) yield { name: filename, bytes: () => Promise.resolve(content) };
  }
  await pdf.loadingTask.destroy();
}

async function open(bytes: Uint8Array): Promise<PDFDocumentProxy> {
  const options = {
    data: bytes,
    worker: await edgelessWorker(),
    maxImageSize: LARGE_PICTURE,
    verbosity: VerbosityLevel.INFOS,
  };
  try {
    return await getDocument(options).promise;
  } catch (error) {
    const isLocked = error instanceof Error && error.name === "PasswordException";
    throw isLocked ? new UserError("it is encrypted; save a copy without the password") : error;
  }
}

/**
 * PDF.js leaves out text beyond a page's edges, which other readers give to a model, and has no option for it.
 * Its parser runs on this thread, so each page's own box can be widened as the parser announces it.
 */
async function edgelessWorker(): Promise<PDFWorker> {
  const worker = PDFWorker.create({ verbosity: VerbosityLevel.INFOS });
  await worker.promise;
  const post = worker.port.postMessage.bind(worker.port);
  worker.port.postMessage = (message, transfer): void => {
    message.data?.view?.splice?.(0, 4, -1e9, -1e9, 1e9, 1e9);
    post(message, transfer as Transferable[]);
  };
  return worker;
}

async function pageText(page: PDFPageProxy): Promise<{ text: string; unread?: string }> {
  warnings.length = 0;
  const { items } = await page.getTextContent();
  const text = items.map((item) => "str" in item ? item.str + (item.hasEOL ? "\n" : "") : "").join("");
  const length = text.replace(/\s/g, "").length;
  if (
    warnings.some((warning) => LOST_TEXT.some((sign) => sign.test(warning))) ||
    (text.match(UNMAPPED)?.length ?? 0) > length / 4
  ) {
    return { text, unread: "some of its text is damaged, or in a font that mm cannot read" };
  }
  const isScan = length < SPARSE_PAGE && await mayShowText(page, length === 0);
  return { text, unread: isScan ? "it is a picture with no text layer; run OCR on it first" : undefined };
}

async function mayShowText(page: PDFPageProxy, isTextless: boolean): Promise<boolean> {
  const { fnArray } = await page.getOperatorList();
  if (warnings.some((warning) => DROPPED_PICTURE.test(warning))) return true;
  const shapes = fnArray.filter((step) => step === OPS.constructPath).length;
  return isTextless && (shapes > FEW_SHAPES || fnArray.some((step) => PICTURES.includes(step)));
}

/** What belongs to no page: metadata, bookmarks, scripts, and the values of fields. */
async function properties(pdf: PDFDocumentProxy): Promise<Section> {
  const { info, metadata } = await pdf.getMetadata();
  const fields = valuesOf(await pdf.getFieldObjects()).flat().filter((field) => isObject(field) && field.page === -1);
  const strings = wordsIn([info, metadata && new Map(metadata), await pdf.getJSActions(), fields], true);
  const text = [...new Set([...strings, ...wordsIn(await pdf.getOutline())])].join("\n");
  const isXfa = "IsXFAPresent" in info && info.IsXFAPresent;
  return { text, unread: isXfa ? "it holds an XFA form; print it to a plain PDF" : undefined };
}

function wordsIn(value: unknown, isWordy: boolean = false): string[] {
  if (typeof value === "string") return isWordy && value.trim() ? [value] : [];
  return entriesOf(value).flatMap(([key, inner]) => wordsIn(inner, isWordy || WORDY_KEYS.has(key)));
}

function valuesOf(value: unknown): unknown[] {
  return entriesOf(value).map(([, inner]) => inner);
}

function entriesOf(value: unknown): [string, unknown][] {
  if (value instanceof Map) return [...value];
  return typeof value === "object" && value !== null && !ArrayBuffer.isView(value) ? Object.entries(value) : [];
}
