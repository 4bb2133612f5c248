// The text of a PDF or a zip archive. The parsers get a process of their own, which a bomb can only take down alone.
import { tryParseJson } from "../base/json.ts";
import { selfCommand } from "../os/self.ts";
import { decodeStream, decodeText } from "../text/decode.ts";
import { hasTextName } from "../text/formats.ts";
import { splitLines } from "../text/lines.ts";
import { plainLine } from "../text/plain.ts";
import { placeName, type Section } from "./section.ts";

export interface Document {
  /** Those that hold text. */
  sections: (Section & { text: string })[];
  /** Why that is not all there was. */
  unread?: string;
}

const GAPS_NAMED = 3;

/** What was read before a fault is kept. Under a text's name, the bytes count as text too. Rejects only when the signal fires. */
export async function readDocument(bytes: Uint8Array, name: string, signal: AbortSignal): Promise<Document> {
  signal.throwIfAborted();
  const [program, ...args] = [...selfCommand(), "--document-reader"];
  const reader = new Deno.Command(program, { args, signal, stdin: "piped", stdout: "piped", stderr: "piped" }).spawn();
  ReadableStream.from([bytes]).pipeTo(reader.stdin).catch(() => {/* Its exit status tells. */});
  const [found, lastWords, { success }] = await Promise.all([
    sectionsIn(reader.stdout),
    new Response(reader.stderr).text(),
    reader.status,
  ]);
  signal.throwIfAborted();
  const sections = found.flatMap(({ text, ...place }) => text?.trim() ? [{ ...place, text }] : []);
  const gaps = found.flatMap((section) => section.unread ? [gapText(section)] : []);
  if (!success) gaps.unshift(plainLine(lastWords, 200) || "its reader was stopped");
  if (gaps.length === 0 && sections.length === 0) gaps.push("it holds no text");
  if (hasTextName(name)) sections.push({ text: decodeText(bytes) });
  const more = gaps.length > GAPS_NAMED ? [`and ${gaps.length - GAPS_NAMED} more`] : [];
  return { sections, unread: [...gaps.slice(0, GAPS_NAMED), ...more].join("; ") || undefined };
}

/** For a reader of the whole, to whom the places mean nothing. */
export function wholeText({ sections }: Document): string {
  return sections.map(({ text }) => text).join("\n\n");
}

async function sectionsIn(output: ReadableStream<Uint8Array>): Promise<Section[]> {
  const sections: Section[] = [];
  for await (const { text } of splitLines(decodeStream(output))) {
    sections.push(tryParseJson(text) as Section | undefined ?? { unread: "a part of it is too large" });
  }
  return sections;
}

function gapText(section: Section): string {
  return [plainLine(placeName(section), 200), plainLine(section.unread!, 200)].filter(Boolean).join(": ");
}
