// A document as an input: each member is judged by itself, as in a folder, and a PDF's pages as one text.
import type { Finding } from "../../../hooks/check.ts";
import { type Document, readDocument, wholeText } from "../../documents/read.ts";
import { lineAt } from "../../text/lines.ts";
import { type Input, type Origin, type Plan, stepContext } from "./inputs.ts";
import type { Piece } from "./pieces.ts";

export async function documentInput(plan: Plan, origin: Origin, bytes: Uint8Array): Promise<Input> {
  const document = await readDocument(bytes, origin.name, plan.signal);
  const context = stepContext(plan, origin);
  return {
    origin,
    piecesFor(check): Piece[] {
      const { sections, unread } = document;
      // A check that names no places, such as on-topic, is about the whole.
      if (!check.places || sections.length === 0) return [{ step: { ...context, text: wholeText(document), unread } }];
      return Array.from(Map.groupBy(sections, ({ member }) => member).values(), (pages) => ({
        step: { ...context, text: pages.map(({ text }) => text).join("\n"), unread },
        locate: (finding) => onItsPage(finding, pages),
      }));
    },
  };
}

function onItsPage(finding: Finding, pages: Document["sections"]): Finding {
  let { start, end } = finding;
  for (const { text, member, page } of pages) {
    if (start <= text.length) return { member, page, ...finding, line: lineAt(text, start), start, end };
    start -= text.length + 1;
    end -= text.length + 1;
  }
  return finding;
}
