import { MAX_TOOL_OUTPUT_LENGTH } from "../../base/limits.ts";

/** What a tool that pages its own output may fill, leaving room for its note. */
export const PAGE_LENGTH = MAX_TOOL_OUTPUT_LENGTH - 1000;

/** The last resort, for tools that cannot page. Also mends half characters, which some servers refuse. */
export function capOutput(output: string): string {
  if (output.length <= MAX_TOOL_OUTPUT_LENGTH) return output.toWellFormed();
  const note = `[Cut after ${PAGE_LENGTH} of ${output.length} characters. Ask for a smaller part to get the rest.]`;
  return `${output.slice(0, PAGE_LENGTH).toWellFormed()}\n${note}`;
}

/** Gathers lines until a page is full. */
export class Page {
  readonly lines: string[] = [];
  #length = 0;

  /** False where the line did not fit. */
  add(line: string): boolean {
    this.#length += line.length + 1;
    return this.#length <= PAGE_LENGTH && this.lines.push(line) > 0;
  }
}
