// The counts of a replay, and how they are put in words.
import type { Event } from "./replay.ts";
import type { Row } from "./rows.ts";
import type { Session, Skipped } from "./transcript_file.ts";

const SKIPPED: Record<Skipped, [one: string, many: string]> = {
  damaged: ["damaged or cut-off line", "damaged or cut-off lines"],
  unknown: ["unknown record", "unknown records"],
  "no text": ["result without text", "results without text"],
  "other file": ["file that is no transcript", "files that are no transcripts"],
};

export class Totals {
  sessions = 0;
  calls = 0;
  /** Results that at least one check gave a verdict on. */
  checked = 0;
  held = 0;
  /** Files and checks that failed. */
  failed = 0;
  readonly warningsByCheck = new Map<string, number>();
  readonly #skipped = new Map<Skipped, number>();
  #cut = 0;
  #counted?: Session;

  add(event: Event, rows: Row[]): void {
    if (event.type === "skipped") return countIn(this.#skipped, event.what);
    if (event.type === "unread") return void this.failed++;
    if (event.session !== this.#counted) this.sessions++;
    this.#counted = event.session;
    if (event.type === "call") this.calls++;
    if (event.results?.some(({ flagged }) => flagged !== null)) this.checked++;
    if (event.isCut) this.#cut++;
    for (const row of rows) {
      if ("reason" in row) this.held++;
      else if (row.flagged) countIn(this.warningsByCheck, row.check);
      else this.failed++;
    }
  }

  get warnings(): number {
    return [...this.warningsByCheck.values()].reduce((sum, count) => sum + count, 0);
  }

  perThousand(count: number): string {
    return (count * 1000 / Math.max(1, this.calls)).toFixed(1);
  }

  /** What was read and found, a sentence each. */
  summary(): string[] {
    const { sessions, calls, checked, warnings, held } = this;
    const rate = (count: number): string => `${this.perThousand(count)} per thousand calls`;
    const byCheck = [...this.warningsByCheck].map(([check, count]) => `${figure(count)} ${check}`).join(", ");
    return [
      `${counted(calls, "call")} read in ${counted(sessions, "session")}, ${counted(checked, "result")} checked`,
      `${counted(warnings, "warning")}, ${rate(warnings)}${byCheck && `: ${byCheck}`}`,
      ...held > 0 ? [`${counted(held, "call")} that the guard would have held, ${rate(held)}`] : [],
    ];
  }

  /** What was not read. */
  gaps(): string[] {
    const skipped = [...this.#skipped].map(([what, count]) => counted(count, ...SKIPPED[what]));
    return [
      ...skipped.length > 0 ? [`skipped ${skipped.join(", ")}`] : [],
      ...this.#cut > 0 ? [`${counted(this.#cut, "long output")} judged only as far as the transcript goes`] : [],
      ...this.failed > 0 ? [`${figure(this.failed)} not checked`] : [],
    ];
  }
}

export function counted(count: number, one: string, many: string = `${one}s`): string {
  return `${figure(count)} ${count === 1 ? one : many}`;
}

/** Without `Intl`, whose tables cost memory and time. */
export function figure(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** In the local zone, such as `2026-03-05 14:32`. */
export function localTime(time: number): string {
  const date = new Date(time);
  return new Date(time - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}

function countIn<Key>(counts: Map<Key, number>, key: Key): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}
