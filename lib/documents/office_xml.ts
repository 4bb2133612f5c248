// The words in one XML part of an office document, a line for each paragraph. Formatting is ignored, so nothing hides.
import { Parser } from "htmlparser2";

/** Elements whose runs of text join up: paragraphs, headings, and a spreadsheet's strings and comments. */
const PARAGRAPHS = new Set(["p", "h", "si", "is", "text"]);
/** Text inside a paragraph that is no part of its sentence: deletions, field codes, and a drawing's position. */
const ASIDES = new Set(["delText", "instrText", "delInstrText", "posOffset", "align", "creator", "date"]);
const SPACES: Record<string, string> = { tab: " ", ptab: " ", s: " ", br: "\n", cr: "\n", "line-break": "\n" };
/** Any other attribute counts where it reads like a sentence. */
const ALT_TEXTS = new Set(["descr", "alt", "title", "tooltip"]);
const SENTENCE_WORDS = 5;

export function wordsOf(xml: string): string {
  const lines: string[] = [];
  const elements: string[] = [];
  const paragraphs: { sentence: string; aside: string }[] = [];
  let loose = "";
  const endLoose = (): void => {
    if (loose) lines.push(loose);
    loose = "";
  };
  new Parser({
    onopentag(tag, attributes): void {
      const name = localName(tag);
      endLoose();
      elements.push(name);
      if (PARAGRAPHS.has(name)) paragraphs.push({ sentence: "", aside: "" });
      else if (Object.hasOwn(SPACES, name) && paragraphs.length > 0) paragraphs.at(-1)!.sentence += SPACES[name];
      for (const [key, value] of Object.entries(attributes)) {
        if (ALT_TEXTS.has(localName(key)) || isSentence(value)) lines.push(value);
      }
    },
    ontext(text): void {
      const paragraph = paragraphs.at(-1);
      if (!paragraph) loose += text;
      else if (ASIDES.has(elements.at(-1)!)) paragraph.aside += text;
      else if (!isIndentation(text)) paragraph.sentence += text;
    },
    onclosetag(): void {
      endLoose();
      if (!PARAGRAPHS.has(elements.pop()!)) return;
      const { sentence, aside } = paragraphs.pop()!;
      lines.push(sentence, aside);
    },
    oncomment: (comment) => void lines.push(comment),
  }, { xmlMode: true }).end(xml);
  endLoose();
  // Invisible characters can spell words too.
  return lines.filter((line) => /[\p{L}\p{Cf}]/u.test(line)).join("\n");
}

function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

function isSentence(value: string): boolean {
  return value.split(/\s+/).filter((word) => /^\p{L}{2,}$/u.test(word)).length >= SENTENCE_WORDS;
}

function isIndentation(text: string): boolean {
  return text.includes("\n") && text.trim() === "";
}
