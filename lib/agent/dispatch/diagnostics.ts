// What a command hook says on standard error, in bounded memory. A flood costs no work for each of its lines.
import { MAX_ROW_LENGTH } from "../../base/limits.ts";
import { type CheckReport, reportIn } from "../../checks/report_line.ts";

const OWN_LINE = /^mm: .*/gm;
const NOT_CHECKED = /^mm: not checked: (.{0,4096})/;
const TAIL_KEPT = 16_384;
const MOST_VERDICTS = 100;

export class Diagnostics {
  notChecked?: string;
  verdicts?: CheckReport[];
  readonly #decoder = new TextDecoder();
  #openLine = "";
  #tail = "";

  push(bytes: Uint8Array): void {
    const text = this.#decoder.decode(bytes, { stream: true });
    const ended = text.lastIndexOf("\n") + 1;
    if (ended > 0) this.#take(this.#openLine + text.slice(0, ended));
    if (this.#openLine.length < MAX_ROW_LENGTH) this.#openLine += text.slice(ended);
  }

  end(): void {
    this.#take(this.#openLine);
  }

  /** The last line, unless a stack trace or a version number follows the line that names the error. */
  complaint(): string | undefined {
    const lines = this.#tail.split("\n").filter((line) => line.trim() !== "");
    return lines.findLast((line) => /^\w*error\b/i.test(line)) ?? lines.at(-1);
  }

  #take(lines: string): void {
    const rest = lines.replace(OWN_LINE, (line) => {
      this.notChecked ??= NOT_CHECKED.exec(line)?.[1];
      const report = reportIn(line);
      if (report && (this.verdicts ??= []).length < MOST_VERDICTS) this.verdicts.push(report);
      return report ? "" : line;
    });
    this.#tail = (this.#tail + rest.slice(-TAIL_KEPT)).slice(-TAIL_KEPT);
    this.#openLine = "";
  }
}
