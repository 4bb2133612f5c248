// Counts the results of a scan for its summary and its exit code, and hands them to the printer of the chosen format.
import { isVerdict } from "../../../hooks/check.ts";
import type { OpenCheck } from "../../checks/open.ts";
import { StatusLine } from "../../os/status_line.ts";
import type { Args } from "../args.ts";
import { endLine, EXIT, note, painter, type Stream, writeErr, writeOut } from "../stdio.ts";
import type { SkipReason } from "./inputs.ts";
import { githubPrinter } from "./print/github.ts";
import { jsonPrinter } from "./print/json.ts";
import { type Checked, nameOf, type Printer } from "./print/printer.ts";
import { readablePrinter } from "./print/readable.ts";
import { sarifPrinter } from "./print/sarif.ts";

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

const FIRST_PROGRESS_MS = 300;

export class Report {
  readonly #args: Args;
  readonly #checks: OpenCheck[];
  readonly #json: boolean;
  readonly #rows: boolean;
  readonly #noun: string;
  readonly #stream: Stream;
  readonly #printer: Printer;
  readonly #skipped = new Map<SkipReason, number>();
  readonly #status = new StatusLine(FIRST_PROGRESS_MS);
  #inputs = 0;
  #flagged = 0;
  #failed = 0;
  #sawFolder = false;
  #commandCode = 0;

  constructor(args: Args, checks: OpenCheck[], { runsCommand = false, noun = "file" }: ReportOptions = {}) {
    this.#args = args;
    this.#checks = checks;
    this.#rows = args.has("jsonl");
    this.#noun = this.#rows ? "row" : noun;
    this.#json = args.has("json") || this.#rows;
    const format = this.#json ? "json" : args.value("format");
    this.#stream = args.has("tee") || (runsCommand && !format) ? "stderr" : "stdout";
    this.#printer = printerOf(format, checks, this.#stream);
  }

  get exitCode(): number {
    return this.#commandCode ||
      (this.#flagged > 0 ? EXIT.flagged : this.#failed > 0 || this.#readNothing ? EXIT.failed : EXIT.ok);
  }

  /** There was nothing to check, and not because the user excluded it. Rows and diffs may well be empty. */
  get #readNothing(): boolean {
    const skipped = [...this.#skipped.keys()];
    const mayBeEmpty = this.#rows || this.#args.has("diff");
    return !mayBeEmpty && this.#inputs === 0 && !(skipped.length === 1 && skipped[0] === "excluded");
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

    this.#print(this.#printer.add({ origin, results }));
    const causes = new Set<string>();
    for (const result of results) {
      if (!isVerdict(result)) causes.add(result.error);
      else if (result.incomplete && !this.#json) this.#note(`${nameOf(origin)} may hold more: ${result.incomplete}`);
    }
    if (!this.#rows || origin.file !== undefined) {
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
      const error = `there is no text here${this.#skipped.has("ignored") ? "; try --no-ignore" : ""}`;
      this.#note(`not checked: ${error}`);
      const results = this.#checks.map(({ check }) => ({ check: check.name, flagged: null, error }));
      if (!this.#json) this.#print(this.#printer.add({ origin: { name: "the scan", file: "." }, results }));
    }
    this.#print(this.#printer.end?.() ?? []);
  }

  clearProgress(): void {
    this.#status.clear();
  }

  #counts(): string {
    const checked = this.#inputs - this.#failed;
    const noun = this.#noun + (checked === 1 ? "" : "s");
    return `${checked} ${noun} checked, ${this.#flagged} flagged` +
      (this.#failed ? `, ${this.#failed} not checked` : "");
  }

  #print(lines: string[]): void {
    if (lines.length === 0 || this.#args.has("quiet")) return;
    this.clearProgress();
    endLine();
    (this.#stream === "stdout" ? writeOut : writeErr)(lines.join("\n") + "\n");
  }

  #note(message: string): void {
    this.clearProgress();
    note(message);
  }

  #showProgress(): void {
    if (this.#inputs < 2 || this.#args.has("quiet") || this.#args.has("tee")) return;
    this.#status.show(`${this.#counts()}…`);
  }
}

function printerOf(format: string | undefined, checks: OpenCheck[], stream: Stream): Printer {
  if (format === "json") return jsonPrinter;
  if (format === "github") return githubPrinter;
  return format === "sarif" ? sarifPrinter(checks) : readablePrinter(checks, painter(stream));
}
