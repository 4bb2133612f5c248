// A downloaded page as text that a model can read.
import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding-browser.js";
import { UserError } from "../../base/errors.ts";
import { looksBinary } from "../../text/decode.ts";
import type { Download } from "./download.ts";

const UNREAD = ["img", "svg", "script", "style", "template", "iframe"];
const HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"];
const INDENTED = ["ul", "ol", "blockquote"];
// The converter recurses, and indents a text again at each level, so its time is bounded only if these are.
const DEEPEST = 500;
const DEEPEST_INDENT = 12;

export async function pageText({ url, contentType, bytes }: Download): Promise<string> {
  if (looksBinary(bytes) || /^(application\/pdf|audio|video|image\/(?!svg))/i.test(contentType)) {
    throw new UserError(`this is not text (${contentType || "no content type"})`);
  }
  const start = new TextDecoder().decode(bytes.subarray(0, 2048));
  const isHtml = contentType ? /html/i.test(contentType) : /^\s*<(!doctype html|html)/i.test(start);
  // As the server or the page declares it. A byte-order mark wins over both.
  const charset = /charset=["']?([\w-]+)/i.exec(isHtml ? `${contentType} ${start}` : contentType)?.[1];
  const text = legacyHookDecode(bytes, charset && normalizeEncoding(charset) || "utf-8");
  return isHtml ? await htmlText(text, url) : text;
}

async function htmlText(html: string, page: URL): Promise<string> {
  const { convert } = await import("html-to-text");
  const flat = await indentDepth(html) > DEEPEST_INDENT ? [...INDENTED, "li"] : [];
  const pathRewrite = (href: string): string => URL.canParse(href, page.href) ? new URL(href, page).href : href;
  return convert(html, {
    wordwrap: false,
    selectors: [
      { selector: "a", options: { hideLinkHrefIfSameAsText: true, pathRewrite } },
      { selector: 'a[href^="#"]', format: "inline" },
      // Rows as lines, and cells apart. Padding columns to one width would only cost tokens.
      { selector: "tr", format: "block", options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
      ...["td", "th"].map((selector) => ({ selector, format: "inlineSurround", options: { suffix: " | " } })),
      ...["dt", "dd", "title", ...flat].map((selector) => ({ selector, format: "block" })),
      ...HEADINGS.map((selector) => ({ selector, options: { uppercase: false, leadingLineBreaks: 2 } })),
      ...UNREAD.map((selector) => ({ selector, format: "skip" })),
    ],
  });
}

/** How deep lists and quotations nest. Refuses a page whose elements nest too deeply. */
async function indentDepth(html: string): Promise<number> {
  const { Parser } = await import("htmlparser2");
  let [depth, indent, deepestIndent] = [0, 0, 0];
  new Parser({
    onopentagname(name): void {
      if (++depth > DEEPEST) throw new UserError(`the page's elements are nested more than ${DEEPEST} deep`);
      if (INDENTED.includes(name)) deepestIndent = Math.max(deepestIndent, ++indent);
    },
    onclosetag(name): void {
      depth--;
      if (INDENTED.includes(name)) indent--;
    },
  }).end(html);
  return deepestIndent;
}
