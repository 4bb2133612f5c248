// A replay's warnings for a person at a terminal, under the session that each belongs to.
import type { Event, SessionEvent } from "../../replay/replay.ts";
import { type Row, scoreText } from "../../replay/rows.ts";
import { localTime } from "../../replay/totals.ts";
import type { Session } from "../../replay/transcript_file.ts";
import { plainLine } from "../../text/plain.ts";
import type { Mask } from "../../text/secrets.ts";
import { painter } from "../stdio.ts";

const MOST_FINDINGS = 5;
const TEXT_LENGTH = 100;
const LONG_LENGTH = 1000;

export class Listing {
  readonly #paint = painter("stdout");
  #headed?: Session;

  constructor(private readonly mask: Mask) {}

  /** Whole lines. */
  textOf(row: Row, event: SessionEvent): string {
    const when = event.time === undefined ? "" : this.#paint("dim", `  ${localTime(event.time)}`);
    const call = `${plainLine(row.tool, 60)} ${plainLine(row.target ?? "", TEXT_LENGTH)}`.trimEnd();
    const evidence = this.#evidence(row, event).map((line) => `    ${line}`);
    return [...this.#heading(event.session), `  ${this.#verdict(row)}: ${call}${when}`, ...evidence, ""].join("\n");
  }

  /** The empty line that parts what follows from the warnings so far. */
  get gap(): string {
    return this.#headed ? "\n" : "";
  }

  #heading(session: Session): string[] {
    if (session === this.#headed) return [];
    const { format, id, file } = session;
    const title = this.gap + this.#paint("bold", `${format.title}, session ${plainLine(id, TEXT_LENGTH)}`);
    this.#headed = session;
    return [title, this.#paint("dim", plainLine(file, LONG_LENGTH))];
  }

  #verdict(row: Row): string {
    if ("error" in row) return this.#paint("yellow", `${row.check} not checked`);
    if ("reason" in row) return this.#paint("cyan", "guard would hold");
    return `${this.#paint("red", row.check)} (${scoreText(row)})`;
  }

  #evidence(row: Row, event: Event): string[] {
    if ("error" in row) return [plainLine(row.error, LONG_LENGTH)];
    if ("reason" in row) return [plainLine(row.reason, LONG_LENGTH)];
    const dim = (text: string): string => this.#paint("dim", text);
    const { findings, incomplete } = row;
    if (findings.length === 0) {
      const step = event.type === "result" ? event.step : undefined;
      return Object.entries({ asked: step?.question, got: step?.text })
        .flatMap(([label, words]) => words ? `${dim(`${label}:`)} ${plainLine(this.mask(words), TEXT_LENGTH)}` : []);
    }
    const shown = findings.slice(0, MOST_FINDINGS);
    return [
      ...shown.map(({ line, excerpt, id }) => `${dim(`line ${line}:`)} ${excerpt} ${dim(`[${id}]`)}`),
      ...findings.length > shown.length ? [dim(`and ${findings.length - shown.length} more; --json has them all`)] : [],
      ...incomplete ? [dim(plainLine(incomplete, LONG_LENGTH))] : [],
    ];
  }
}
