// A reply as it streams: each block is printed once the next has begun, and the last is drawn live until then.
import { Markdown, type MarkdownTheme, Marked, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { MASK, unsettledFrom } from "../../text/secrets.ts";
import { hasColour, painter, type Style } from "../stdio.ts";
import { highlightedLines } from "./highlight.ts";
import { screen } from "./screen.ts";
import { safeText } from "./view.ts";

/** A longer block is printed as it was written, since a block is parsed again for each piece of it. */
const LONGEST_BLOCK = 20_000;
/** A comment and a link's definition would not be shown, and a character reference could spell an escape. */
const HIDING = /<(?=!--)|\](?=:)|&(?=#)/g;
/** Breaks those up for the parser. It has no width, and `safeText` lets none through. */
const BREAKER = "\u2060";

const paint = painter("stdout");
const styled = (style: Style) => (text: string): string => paint(style, text);

const THEME: MarkdownTheme = {
  heading: styled("bold"),
  link: styled("blue"),
  linkUrl: styled("dim"),
  // A link that can be clicked would hide where it leads.
  resolveLink: () => undefined,
  code: (text) => hasColour("stdout") ? paint("cyan", text) : `\`${text}\``,
  codeBlock: (text) => text,
  codeBlockBorder: styled("dim"),
  codeBlockIndent: "",
  highlightCode: highlightedLines,
  quote: (text) => text,
  quoteBorder: styled("dim"),
  hr: styled("dim"),
  listBullet: styled("cyan"),
  bold: styled("bold"),
  italic: styled("italic"),
  strikethrough: (text) => hasColour("stdout") ? paint("struck", text) : `~~${text}~~`,
  underline: styled("underline"),
};

const parser = new Marked();

export class MarkdownStream {
  /** The end of the text, which could yet turn out to be part of a key. */
  #unsettled = "";
  /** Safe to show, and not yet printed. */
  #open = "";
  #printedAny = false;
  /** For a file or a pipe, and for the rest of a reply that has a very long block. */
  #isVerbatim = !Deno.stdout.isTerminal();

  constructor(private readonly secrets: string[]) {}

  push(text: string): void {
    this.#unsettled += text;
    const settled = this.#settle(unsettledFrom(this.#unsettled, this.secrets));
    if (settled.includes("\n")) this.#printLines(this.#open.slice(0, this.#open.lastIndexOf("\n") + 1));
    screen.drawSoon();
  }

  end(): void {
    this.#settle(this.#unsettled.length);
    if (this.#open.trim() !== "") this.#printLines(this.#open, { isAll: true });
  }

  /** The block that is still open. */
  rows(width: number): string[] {
    if (this.#open.trim() === "") return [];
    if (this.#isVerbatim) return plainRows(this.#open.slice(-LONGEST_BLOCK), width);
    return [...this.#printedAny ? [""] : [], ...rendered(this.#open, width)];
  }

  #settle(length: number): string {
    const text = this.secrets.reduce((rest, key) => rest.replaceAll(key, MASK), this.#unsettled.slice(0, length));
    this.#unsettled = this.#unsettled.slice(length);
    this.#open += safeText(text.replaceAll("\r", "")).replace(HIDING, `$&${BREAKER}`);
    this.#isVerbatim ||= this.#open.length > LONGEST_BLOCK;
    return text;
  }

  /** Only whole lines can tell where a block ends. */
  #printLines(lines: string, { isAll = false } = {}): void {
    const blocks = this.#isVerbatim ? [] : blocksOf(lines);
    const last = isAll ? undefined : blocks.pop();
    const rest = last ? lines.slice(Math.max(0, lines.lastIndexOf(last.raw))) : "";
    if (rest === lines) return;
    this.#open = rest + this.#open.slice(lines.length);
    if (this.#isVerbatim) return screen.print(lines.replaceAll(BREAKER, "").replace(/\n$/, ""), "stdout");
    for (const { type, raw } of blocks) {
      // Code is left for the terminal to wrap, so that a long command can be copied.
      const lineWidths = type === "code" ? raw.replaceAll("\t", "   ").split("\n").map(visibleWidth) : [];
      const rows = rendered(raw, Math.max(screen.width, ...lineWidths));
      const gap = this.#printedAny ? "\n" : "";
      this.#printedAny = true;
      screen.print(gap + rows.join("\n"), "stdout");
    }
  }
}

function blocksOf(text: string): { type: string; raw: string }[] {
  try {
    return parser.lexer(text).filter(({ type }) => type !== "space");
  } catch {
    return [{ type: "text", raw: text }]; // It is nested too deeply.
  }
}

function rendered(text: string, width: number): string[] {
  try {
    const options = { preserveOrderedListMarkers: true, renderLatex: false };
    const rows = new Markdown(text.trimEnd(), 0, 0, THEME, undefined, options).render(width);
    return rows.map((row) => row.replaceAll(BREAKER, "").trimEnd());
  } catch {
    return plainRows(text, width); // Likewise.
  }
}

function plainRows(text: string, width: number): string[] {
  return wrapTextWithAnsi(text.replaceAll(BREAKER, "").replaceAll("\t", "   "), width);
}
