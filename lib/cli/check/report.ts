// Shows the results of `mm check`, to a person or as JSON, and keeps the count that the exit code comes from.
import { type Finding, isVerdict, type Result, type Verdict } from "../../../hooks/check.ts";
import type { OpenCheck } from "../../checks/open.ts";
import { jsonLine, plainLine } from "../../text/plain.ts";
import type { Args } from "../args.ts";
import { endLine, EXIT, note, type Paint, painter, writeErr, writeOut } from "../stdio.ts";
import type { Origin, SkipReason } from "./inputs.ts";

export interface Checked {
  origin: Origin;
  /** One for each check, in their order. */
  results: Result[];
}

interface ReportOptions {
  runsCommand?: boolean;
  /** What the summary calls an input. */
  noun?: string;
}

const SKIPPED: Record<SkipReason, string> = {
  binary: "binary",
  ignored: "named in .gitignore",
  excluded: "excluded",
  special: "linked or special",
};

const PROGRESS_MS = 100;

export class Report {
  readonly #args: Args;
  readonly #checks: OpenCheck[];
  readonly #json: boolean;
  readonly #rows: boolean;
  readonly #noun: string;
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

  constructor(args: Args, checks: OpenCheck[], { runsCommand = false, noun = "file" }: ReportOptions = {}) {
    this.#args = args;
    this.#checks = checks;
    this.#rows = args.has("jsonl");
    this.#noun = this.#rows ? "row" : noun;
    this.#json = args.has("json") || this.#rows;
    const stream = args.has("tee") || (runsCommand && !this.#json) ? "stderr" : "stdout";
    this.#paint = painter(stream);
    this.#write = (text) => {
      if (args.has("quiet")) return;
      this.clearProgress();
      endLine();
      (stream === "stdout" ? writeOut : writeErr)(text + "\n");
    };
  }

  get exitCode(): number {
    return this.#commandCode ||
      (this.#flagged > 0 ? EXIT.flagged : this.#failed > 0 || this.#readNothing ? EXIT.failed : EXIT.ok);
  }

  /** There was nothing to check, and not because the user excluded it. */
  get #readNothing(): boolean {
    const skipped = [...this.#skipped.keys()];
    return !this.#rows && this.#inputs === 0 && !(skipped.length === 1 && skipped[0] === "excluded");
  }

  skip(reason: SkipReason): void {
    this.#skipped.set(reason, (this.#skipped.get(reason) ?? 0) + 1);
  }

  add({ origin, results }: Checked): void {
    this.#inputs++;
    if (results.some(({ flagged }) => flagged)) this.#flagged++;
    else if (!results.every(isVerdict)) this.#failed++;
    this.#sawFolder ||= origin.inFolder === true;
    this.#commandCode = origin.exitCode ?? 0;

    const { id, file } = origin;
    const causes = new Set<string>();
    for (const [index, result] of results.entries()) {
      const { check, ...rest } = result;
      if (this.#json) this.#write(jsonLine({ id, check, file, ...rest }));
      if (!isVerdict(result)) causes.add(result.error);
      else if (!this.#json && (result.flagged || !(origin.inFolder || origin.exitCode))) {
        this.#write(readable(origin, result, this.#checks[index].threshold, this.#paint));
      }
      if (isVerdict(result) && result.incomplete && !this.#json) {
        this.#note(`${nameOf(origin)} may hold more: ${result.incomplete}`);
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
    const quiet = this.#args.has("quiet");
    if ((isWorthIt && !quiet) || this.#readNothing || (this.#rows && this.#failed > 0)) {
      this.#note(this.#counts() + (skipped && `; skipped ${skipped}`));
    }
    if (this.#readNothing) {
      this.#note(`not checked: there is no text here${this.#skipped.has("ignored") ? "; try --no-ignore" : ""}`);
    }
  }

  clearProgress(): void {
    if (this.#progressShown) writeErr("\r\x1b[K");
    this.#progressShown = false;
  }

  #counts(): string {
    const checked = this.#inputs - this.#failed;
    const noun = this.#noun + (checked === 1 ? "" : "s");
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
    const args = this.#args;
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
  const lead = place && `${paint("bold", place)}: `;
  const at = (line: number): string =>
    paint("bold", `${place || (origin.exitCode === undefined ? "stdin" : "output")}:${line}`);
  const words = ({ excerpt, id }: Finding): string => `${excerpt} ${paint("dim", `[${id}]`)}`;
  if (choice === undefined || confidence === undefined) {
    const lines = findings.map((found) =>
      `${at(found.line)}: ${word} (probability ${found.score.toFixed(2)}): ${words(found)}`
    );
    return lines.join("\n") || `${lead}${word} (probability ${score.toFixed(2)})`;
  }
  if (!flagged && choice === "error" && confidence < threshold) {
    return `${lead}${
      paint("yellow", `${check} unsure`)
    }: error (confidence ${confidence}, below the threshold of ${threshold})`;
  }
  const evidence = findings.map((found) => `\n  ${at(found.line)}: ${words(found)}`).join("");
  return `${lead}${word}: ${plainLine(choice, 80)} (confidence ${confidence.toFixed(2)})${evidence}`;
}
