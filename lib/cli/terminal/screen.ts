// The terminal as a transcript that only grows, above a few live rows that are drawn again and again. The transcript
// is ordinary output, so scrolling, searching and whatever stood there before mm are left to the terminal.
import { CURSOR_MARKER, truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";
import { withoutStyles } from "../../text/terminal.ts";
import { hasColour, writeErr, writeOut } from "../stdio.ts";

export type Rows = (width: number) => string[];

const FRAME_MS = 30;
const LATE_MS = 200;
/** It cannot move its cursor up, so its only live row is the cursor's. */
const IS_DUMB = Deno.env.get("TERM") === "dumb";
/** A terminal that knows these shows what lies between them at once, without flicker. */
const FRAME = IS_DUMB ? { start: "", end: "" } : { start: "\x1b[?2026h", end: "\x1b[?2026l" };

class Screen {
  /** What is going on. Where the room is short, its first rows are left out. */
  activity: Rows = () => [];
  /** What takes the keys, below it. */
  input: Rows = () => [];
  /** The widths of the live rows down to the cursor's, which counts up to the cursor. */
  #drawn: number[] = [];
  #next?: { timer: ReturnType<typeof setTimeout>; askedAt: number };

  constructor() {
    if (Deno.build.os !== "windows") Deno.addSignalListener("SIGWINCH", () => this.draw());
  }

  get width(): number {
    return size().columns;
  }

  /** Adds lines to the transcript. */
  print(text: string, stream: "stdout" | "stderr" = "stderr"): void {
    const erasure = FRAME.start + this.#erasure();
    const rows = this.#liveRows() + FRAME.end;
    if (stream === "stderr") return writeErr(`${erasure}${shown(text)}\n${rows}`);
    writeErr(erasure);
    try {
      writeOut(`${shown(text)}\n`);
    } finally {
      writeErr(rows);
    }
  }

  draw(): void {
    writeErr(FRAME.start + this.#erasure() + this.#liveRows() + FRAME.end);
  }

  drawSoon(): void {
    this.#next ??= { timer: setTimeout(() => this.draw(), FRAME_MS), askedAt: Date.now() };
    // A flood of output keeps timers waiting.
    if (Date.now() - this.#next.askedAt > LATE_MS) this.draw();
  }

  /** Takes the live rows away until the next drawing. */
  erase(): void {
    writeErr(this.#erasure());
  }

  #erasure(): string {
    clearTimeout(this.#next?.timer);
    this.#next = undefined;
    const column = this.#drawn.pop();
    if (column === undefined) return "";
    const { width } = this;
    if (IS_DUMB) return `\r${" ".repeat(width - 1)}\r`;
    // A terminal that has become narrower has wrapped them.
    const above = this.#drawn.splice(0).reduce((sum, row) => sum + Math.max(1, Math.ceil(row / width)), 0);
    return `\r${up(above + Math.floor(column / width))}\x1b[J`;
  }

  #liveRows(): string {
    const { columns, rows: height } = size();
    const all = [...this.activity(columns), ...this.input(columns)].slice(-Math.max(1, height - 1));
    if (all.length === 0) return "";
    const marked = all.findIndex((row) => row.includes(CURSOR_MARKER));
    const cursorRow = marked < 0 ? all.length - 1 : marked;
    const [beforeCursor] = all[cursorRow].split(CURSOR_MARKER);
    const rows = all.map((row) => shown(truncateToWidth(row.replace(CURSOR_MARKER, "").trimEnd(), columns, "…")));
    const column = Math.min(visibleWidth(beforeCursor), columns - 1);
    this.#drawn = [...IS_DUMB ? [] : rows.slice(0, cursorRow).map(visibleWidth), column];
    if (IS_DUMB) return `${rows[cursorRow]}\r${shown(truncateToWidth(beforeCursor, column, ""))}`;
    return `${rows.join("\n")}${up(rows.length - 1 - cursorRow)}\x1b[${column + 1}G`;
  }
}

export const screen: Screen = new Screen();

/** The library resets styles where it cuts or wraps a line, even if there are none. */
function shown(text: string): string {
  return hasColour("stderr") ? text : withoutStyles(text);
}

function up(rows: number): string {
  return rows > 0 ? `\x1b[${rows}A` : "";
}

function size(): { columns: number; rows: number } {
  try {
    const { columns, rows } = Deno.consoleSize();
    return { columns: columns || 80, rows: rows || 24 };
  } catch {
    return { columns: 80, rows: 24 }; // The terminal has gone.
  }
}
