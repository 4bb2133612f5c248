// Warnings and holds with their evidence, set off by a coloured bar.
import { wrapTextWithAnsi } from "@earendil-works/pi-tui";
import type { Finding } from "../../../hooks/check.ts";
import type { HookRun } from "../../agent/dispatch/events.ts";
import { plainLine, plainText } from "../../text/plain.ts";
import type { Mask } from "../../text/secrets.ts";
import { painter, type Style } from "../stdio.ts";

const MOST_FINDINGS = 5;
const EXCERPT_LENGTH = 400;

const paint = painter("stderr");

export class Alerts {
  /** So that a hold can show the text that caused it. */
  readonly #seen = new Map<string, Finding>();

  constructor(private readonly mask: Mask) {}

  /** `context` is what the model was told. Where a check's findings can be shown, they replace its advice. */
  warning(context: string, { verdicts = [] }: HookRun, width: number): string {
    const flagged = verdicts.flatMap((verdict) => verdict.flagged && verdict.warning ? [verdict] : []);
    const isAllTheirs = flagged.length === 1 && flagged[0].warning === context && flagged[0].findings?.length;
    const heading = isAllTheirs ? context.split(/(?<=\.) (?=They begin|See line)/)[0] : context;
    const findings = flagged.flatMap((verdict) => verdict.findings ?? []);
    for (const finding of findings) this.#seen.set(finding.id, finding);
    const shown = findings.slice(0, MOST_FINDINGS);
    const more = findings.length > shown.length ? [`  and ${findings.length - shown.length} more`] : [];
    const evidence = [...shown.map((finding) => this.#evidence(finding)), ...more];
    return this.#framed("yellow", heading, [...evidence, ...dismissal(shown.map(({ id }) => id))], width);
  }

  hold(reason: string, findingId: string | undefined, width: number): string {
    const finding = findingId === undefined ? undefined : this.#seen.get(findingId);
    const evidence = [...finding ? [this.#evidence(finding)] : [], ...dismissal(findingId ? [findingId] : [])];
    return this.#framed("red", `mm: held: ${reason}`, evidence, width);
  }

  #evidence({ line, excerpt }: Finding): string {
    return `${paint("bold", `line ${Number(line)}:`)} ${plainLine(this.mask(excerpt), EXCERPT_LENGTH)}`;
  }

  #framed(colour: Style, heading: string, lines: string[], width: number): string {
    const room = Math.max(1, width - 2);
    const rows = [
      ...wrapTextWithAnsi(plainText(this.mask(heading)), room).map((row) => paint("bold", paint(colour, row))),
      ...lines.flatMap((line) => wrapTextWithAnsi(line, room)),
    ];
    return rows.map((row) => `${paint(colour, "┃")} ${row}`).join("\n");
  }
}

function dismissal(ids: string[]): string[] {
  const command = plainLine(`mm dismiss ${[...new Set(ids)].join(" ")}`, 200);
  return ids.length > 0 ? [paint("dim", `If that text is harmless: ${command}`)] : [];
}
