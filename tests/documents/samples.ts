// Small documents, written out here so that a test shows what each one holds.
import { Buffer } from "node:buffer";
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js/lib/zip-core-custom.js";

export const latin1 = (text) => new Uint8Array(Buffer.from(text, "latin1"));

export async function zip(files, options = {}) {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, ...options });
  for (const [name, content] of Object.entries(files)) {
    await writer.add(name, new Uint8ArrayReader(new Uint8Array(Buffer.from(content))));
  }
  return await writer.close();
}

export const run = (text, style = "") => `<w:r><w:rPr>${style}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;
export const paragraph = (...runs) => `<w:p>${runs.join("")}</w:p>`;

/** By the name of a part under word/. */
export function docx(parts) {
  const files = Object.entries(parts).map(([name, xml]) => [`word/${name}.xml`, `<w:root>${xml}</w:root>`]);
  return zip({ "[Content_Types].xml": "<Types/>", ...Object.fromEntries(files) });
}

export const shown = (text, style = "") => `BT /F 12 Tf 20 700 Td ${style} (${text}) Tj ET\n`;
export const stream = (data, keys = "") => `<< /Length ${data.length} ${keys} >>\nstream\n${data}\nendstream`;
export const SCAN = "q 595 0 0 842 0 0 cm /Scan Do Q\n";

/** A page is its content, or `{content, filter, keys}`. `object` is number 3, for `catalog` and `keys` to point to. */
export function pdf(pages, { catalog = "", info = "", object = "null" } = {}) {
  const resources =
    "/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >> >> " +
    "/XObject << /Scan 4 0 R >>";
  const objects = [
    `<< /Type /Catalog /Pages 2 0 R ${catalog} >>`,
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${6 + index * 2} 0 R`).join(" ")}] >>`,
    object,
    stream("", "/Subtype /Image /Width 1700 /Height 2200 /BitsPerComponent 8 /ColorSpace /DeviceGray"),
    `<< ${info} >>`,
    ...pages.flatMap((page, index) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources << ${resources} >> ` +
      `/Contents ${7 + index * 2} 0 R ${page.keys ?? ""} >>`,
      stream(page.content ?? page, page.filter && `/Filter ${page.filter}`),
    ]),
  ];
  let body = "%PDF-1.7\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, text] of objects.entries()) {
    table += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${index + 1} 0 obj\n${text}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R /Info 5 0 R >>`;
  return latin1(`${body}${table}${trailer}\nstartxref\n${body.length}\n%%EOF\n`);
}
