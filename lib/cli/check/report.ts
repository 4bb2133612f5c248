// Shows the results of `mm check`, to a person or as JSON, and keeps the count that the exit code comes from.
import type { Verdict } from "../../../hooks/check.ts";
import { jsonLine, plainLine } from "../../text/plain.ts";
import type { Origin, Plan, SkipReason } from "./inputs.ts";
import { EXIT, note, type Paint, painter, writeErr, writeOut } from "../stdio.ts";

export interface Checked {
  origin: Origin;
  /** One for each check. */
  results: ({ verdict: Verdict; threshold: number } | { check: string; error: string })[];
}

const SKIPPED: Record<SkipReason, string> = {
  binary: "binary",
  ignored: "named in .gitignore",
  excluded: "excluded",
  special: "linked or special",
};

const PROGRESS_MS = 100;

export class Report {
  readonly #plan: Plan;
  readonly #json: boolean;
  readonly #rows: boolean;
  readonly #write: (text: string) => void;
  readonly #paint: Paint;
  readonly #skipped = new Map<SkipReason, number>();
  #inputs = 0;
  #flagged = 0;
  #failed = 0;
  #sawFolder = false;
  #commandCode = 0;
  #progressDue = performance.now() + PROGRESS_MS * 3;
  #progressShown = false;

  constructor(plan: Plan) {
    const { args, program } = this.#plan = plan;
    this.#rows = args.has("jsonl");
    this.#json = args.has("json") || this.#rows;
    const stream = args.has("tee") || (program && !this.#json) ? "stderr" : "stdout";
    this.#paint = painter(stream);
    this.#write = (text) => {
      if (args.has("quiet")) return;
      this.clearProgress();
      (stream === "stdout" ? writeOut : writeErr)(text + "\n");
    };
  }

  get exitCode(): number {
    return this.#commandCode || (this.#flagged > 0 ? EXIT.flagged : this.#failed > 0 ? EXIT.failed : EXIT.ok);
  }

  skip(reason: SkipReason): void {
    this.#skipped.set(reason, (this.#skipped.get(reason) ?? 0) + 1);
  }

  add({ origin, results }: Checked): void {
    this.#inputs++;
    if (results.some((result) => "verdict" in result && result.verdict.flagged)) this.#flagged++;
    else if (results.some((result) => "error" in result)) this.#failed++;
    this.#sawFolder ||= origin.inFolder === true;
    this.#commandCode = origin.exitCode ?? 0;

    const { id, file } = origin;
    const causes = new Set<string>();
    for (const result of results) {
      if ("error" in result) {
        causes.add(result.error);
        if (this.#json) this.#write(jsonLine({ id, check: result.check, file, flagged: null, error: result.error }));
      } else if (this.#json) {
        const { check, ...rest } = result.verdict;
        this.#write(jsonLine({ id, check, file, ...rest }));
      } else if (result.verdict.flagged || !(origin.inFolder || origin.exitCode)) {
        this.#write(readable(origin, result.verdict, result.threshold, this.#paint));
      }
    }
    if (!this.#rows || file !== undefined) {
      for (const cause of causes) this.#note(`not checked: ${nameOf(origin)}: ${cause}`);
    }
    if (origin.exitCode) this.#note(`the command exited with code ${origin.exitCode}`);
    this.#showProgress();
  }

  summarise(): void {
    const skipped = [...this.#skipped].map(([reason, count]) => `${count} ${SKIPPED[reason]}`).join(", ");
    const isWorthIt = this.#rows ? false : this.#sawFolder || skipped !== "" || this.#inputs === 0;
    const quiet = this.#plan.args.has("quiet");
    if ((isWorthIt && !quiet) || (this.#rows && this.#failed > 0)) {
      this.#note(this.#counts() + (skipped && `; skipped ${skipped}`));
    }
  }

  clearProgress(): void {
    if (this.#progressShown) writeErr("\r\x1b[K");
    this.#progressShown = false;
  }

  #counts(): string {
    const checked = this.#inputs - this.#failed;
    const noun = (this.#rows ? "row" : "file") + (checked === 1 ? "" : "s");
    return `${checked} ${noun} checked, ${this.#flagged} flagged` +
      (this.#failed ? `, ${this.#failed} not checked` : "");
  }

  #note(message: string): void {
    this.clearProgress();
    note(message);
  }

  #showProgress(): void {
    if (this.#inputs < 2 || performance.now() < this.#progressDue) return;
    this.#progressDue = performance.now() + PROGRESS_MS;
    const { args } = this.#plan;
    if (!Deno.stderr.isTerminal() || args.has("quiet") || args.has("tee") || Deno.env.get("TERM") === "dumb") return;
    writeErr(`\r\x1b[K${this.#counts()}…`);
    this.#progressShown = true;
  }
}

function nameOf({ name }: Origin): string {
  return plainLine(name, 4096);
}

function readable(origin: Origin, verdict: Verdict, threshold: number, paint: Paint): string {
  const { check, flagged, score, choice, confidence, findings = [] } = verdict;
  const word = flagged ? paint("red", `${check} flagged`) : paint("green", `${check} ok`);
  const place = origin.file === undefined ? "" : nameOf(origin);
  if (flagged && findings.length > 0) {
    return findings.map(({ line, score, excerpt }) =>
      `${paint("bold", `${place || "stdin"}:${line}`)}: ${word} (probability ${score.toFixed(2)}): ${
        plainLine(excerpt, 160)
      }`
    ).join("\n");
  }
  const lead = place && `${paint("bold", place)}: `;
  if (choice === undefined || confidence === undefined) return `${lead}${word} (probability ${score.toFixed(2)})`;
  if (!flagged && choice === "error" && confidence < threshold) {
    return `${lead}${
      paint("yellow", `${check} unsure`)
    }: error (confidence ${confidence}, below the threshold of ${threshold})`;
  }
  return `${lead}${word}: ${plainLine(choice, 80)} (confidence ${confidence.toFixed(2)})`;
}
