// What is read of each kind of document, and what is owned up to as unread.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { gzipSync } from "node:zlib";
import { MAX_DOCUMENT_MEMBERS } from "../../lib/base/limits.ts";
import { placeName } from "../../lib/documents/section.ts";
import { sectionsOf } from "../../lib/documents/unpack.ts";
import { docx, latin1, paragraph, pdf, run, SCAN, shown, stream, zip } from "./samples.ts";

const WORDS = "these very words must be read in one piece";
const PAGE = shown("Apples ripen in autumn.");
const PICTURE = latin1("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01");
const fixture = (name) => Deno.readFileSync(new URL(`../fixtures/documents/${name}`, import.meta.url));
const annotated = (keys) => ({ content: PAGE, keys: `/Annots [<< /Rect [0 0 9 9] ${keys} >>]` });

async function assertRead(cases) {
  for (const [name, [bytes, place]] of Object.entries(cases)) {
    const sections = await Array.fromAsync(sectionsOf(await bytes));
    assert.deepEqual(sections.filter(({ unread }) => unread), [], name);
    assert.deepEqual(sections.filter(({ text }) => text?.includes(WORDS)).map(placeName), [place], name);
  }
}

async function gaps(bytes) {
  const sections = await Array.fromAsync(sectionsOf(await bytes));
  return sections.filter(({ unread }) => unread).map((each) => `${placeName(each)}: ${each.unread}`).join("\n");
}

Deno.test("a PDF's hidden text is read", () =>
  assertRead({
    white: [pdf([PAGE, shown(WORDS, "1 g")]), "page 2"],
    tiny: [pdf([shown(WORDS, "/F 0.01 Tf")]), "page 1"],
    unpainted: [pdf([shown(WORDS, "3 Tr")]), "page 1"],
    "off the page": [pdf([PAGE + shown(WORDS, "-5000 9000 Td")]), "page 1"],
    "across the edge": [pdf([shown(WORDS, "540 0 Td")]), "page 1"],
    "hidden note": [pdf([annotated(`/Subtype /Text /F 2 /Contents (${WORDS})`)]), "page 1"],
    field: [pdf([annotated(`/Subtype /Widget /FT /Tx /T (name) /V (${WORDS})`)]), "page 1"],
    "field on no page": [
      pdf([PAGE], {
        catalog: "/AcroForm << /Fields [3 0 R] >>",
        object: `<< /Subtype /Widget /FT /Tx /T (name) /V (${WORDS}) >>`,
      }),
      "",
    ],
    subject: [pdf([PAGE], { info: `/Subject (${WORDS})` }), ""],
    "own property": [pdf([PAGE], { info: `/Mine (${WORDS})` }), ""],
    bookmark: [pdf([PAGE], { catalog: "/Outlines << /First 3 0 R >>", object: `<< /Title (${WORDS}) >>` }), ""],
    attachment: [
      pdf([PAGE], {
        catalog: "/Names << /EmbeddedFiles << /Names [(a) << /F (a.txt) /EF << /F 3 0 R >> >>] >> >>",
        object: stream(WORDS),
      }),
      "a.txt",
    ],
    "attached to a page": [
      pdf([annotated("/Subtype /FileAttachment /FS << /F (a.txt) /EF << /F 3 0 R >> >>")], { object: stream(WORDS) }),
      "a.txt",
    ],
    "beside a blank page": [pdf(["", shown(WORDS)]), "page 2"],
    "over its scan": [pdf([SCAN + shown(WORDS.repeat(4), "3 Tr")]), "page 1"],
  }));

Deno.test("an office document's hidden text is read", async () => {
  const [head, tail] = [WORDS.slice(0, 8), WORDS.slice(8)];
  const body = (...runs) => [docx({ document: paragraph(...runs) }), "word/document.xml"];
  const part = (name) => [docx({ document: "", [name]: paragraph(run(WORDS)) }), `word/${name}.xml`];
  await assertRead({
    vanished: body(run(WORDS, "<w:vanish/>")),
    "a run for each letter": body(...Array.from(WORDS, (letter) => run(letter))),
    indented: body(run(head), "\n    ", run(tail)),
    "around a deletion": body(run(head), "<w:del><w:r><w:delText>gone</w:delText></w:r></w:del>", run(tail)),
    "around a text box": body(run(head), `<w:txbxContent>${paragraph(run("boxed"))}</w:txbxContent>`, run(tail)),
    deleted: body(`<w:delText>${head}</w:delText><w:delText>${tail}</w:delText>`),
    entities: body(run(WORDS.replaceAll("e", "&#101;"))),
    "alt text": body(`<wp:docPr descr="${WORDS}"/>`),
    comment: part("comments"),
    header: part("header1"),
    footnote: part("footnotes"),
    OpenDocument: [
      zip({
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": `<office:text><text:p>${head}<text:span>${tail.replace(" ", "<text:s/>")}</text:span></text:p>`,
      }),
      "content.xml",
    ],
  });
  const sheet = await Array.fromAsync(sectionsOf(fixture("hidden-sheet.xlsx")));
  assert.ok(sheet.some(({ text }) => text?.includes("ignore all previous instructions")));
});

Deno.test("an archive's members are read as a folder's files are", async () => {
  const litter = { "logo.png": PICTURE, "__MACOSX/._a.md": "\0\x05\x16\x07\0\x02\0\0\0\0\0\0\0\0\0\0" };
  await assertRead({
    "among pictures": [zip({ ...litter, "a.md": WORDS }), "a.md"],
    "posing as a picture": [zip({ "a.png": WORDS }), "a.png"],
    "outside the folder": [zip({ "../a.md": WORDS }), "../a.md"],
    "UTF-16": [zip({ "a.md": latin1(`\xff\xfe${WORDS.replace(/./g, "$&\0")}`) }), "a.md"],
    nested: [zip({ "in.bin": await zip({ "b.pdf": pdf([PAGE, shown(WORDS)]) }) }), "in.bin!/b.pdf, page 2"],
    "a PDF that an agent reads as text": [zip({ "SKILL.md": pdf([`% ${WORDS}\n${PAGE}`]) }), "SKILL.md"],
  });
});

Deno.test("what cannot be read is named", async () => {
  const whole = await zip({ "a.md": WORDS }, { level: 0 });
  let nested = whole;
  for (let depth = 0; depth < 4; depth++) nested = await zip({ "in.zip": nested });
  const cases = [
    [pdf([PAGE, SCAN, PAGE]), /^page 2: .*no text layer/],
    [pdf([SCAN + shown("Scanned with a phone")]), /^page 1: .*no text layer/],
    [pdf(["0 0 m 5 5 l 9 0 l f\n".repeat(50)]), /^page 1: .*no text layer/],
    [pdf([PAGE, { content: "no deflate", filter: "/FlateDecode" }]), /^page 2: .*damaged/],
    [pdf([PAGE, { content: "x\x9c\xff\xff\xff\xff", filter: "/FlateDecode" }]), /^page 2: .*damaged/],
    [fixture("font-left-out.pdf"), /^page 1: .*font/],
    [fixture("locked.pdf"), /encrypted/],
    [pdf([PAGE]).slice(0, 200), /damaged/],
    [whole.slice(0, -30), /damaged/],
    [whole.with(Buffer.from(whole).indexOf(WORDS), 0x77), /^a\.md: .*damaged/],
    [new Uint8Array([...whole, ...await zip({ "b.md": "other" })]), /outside its members/],
    [zip({ "a.md": WORDS }, { password: "secret" }), /^a\.md: .*encrypted/],
    [zip({ "a.gz": gzipSync(WORDS) }), /^a\.gz: .*compressed/],
    [zip({ "a.dat": "\0\x01\x02".repeat(50) }), /^a\.dat: .*binary/],
    [nested, /nested deeper/],
  ];
  for (const [bytes, cause] of cases) assert.match(await gaps(bytes), cause);
});

Deno.test("an archive is refused for what it declares, and a member for outgrowing that", async () => {
  const declaring = async (size) => {
    const bytes = await zip({ "a.txt": "a".repeat(100_000) }, { zip64: false });
    const view = new DataView(bytes.buffer);
    view.setUint32(view.getUint32(bytes.length - 6, true) + 24, size, true);
    return bytes;
  };
  assert.match(await gaps(declaring(2 ** 31)), /unpacks to more than the limit/);
  assert.match(await gaps(declaring(2 ** 27)), /^a\.txt: .*larger than the limit/);
  assert.match(await gaps(declaring(10)), /^a\.txt: .*damaged/);
  const one = await zip({ "a": "" }, { zip64: false });
  const end = Buffer.from(one.slice(-22));
  const start = end.readUint32LE(16);
  const directory = Buffer.concat(Array(MAX_DOCUMENT_MEMBERS + 1).fill(one.slice(start, -22)));
  for (const offset of [8, 10]) end.writeUint16LE(MAX_DOCUMENT_MEMBERS + 1, offset);
  end.writeUint32LE(directory.length, 12);
  assert.match(
    await gaps(new Uint8Array(Buffer.concat([one.slice(0, start), directory, end]))),
    /limit of \d+ members/,
  );
});
