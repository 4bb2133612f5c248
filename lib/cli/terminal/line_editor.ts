// pi's editor, behind a label instead of between borders.
import { Editor, type SelectListTheme, type TUI, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { painter } from "../stdio.ts";
import type { Widget } from "./keyboard.ts";
import { Pastes } from "./pastes.ts";
import { screen } from "./screen.ts";

export interface Entry {
  /** What was entered. */
  text: string;
  /** The same as it stood in the editor, with a placeholder for each paste. */
  line: string;
}

const paint = painter("stderr");
const dim = (text: string): string => paint("dim", text);
const chosen = (text: string): string => paint("cyan", text);

export const LIST_THEME: SelectListTheme = {
  selectedPrefix: chosen,
  selectedText: chosen,
  description: dim,
  scrollInfo: dim,
  noMatch: dim,
};

/** All that the editor asks of its host. It shows three tenths of `rows`. */
const HOST = { requestRender: () => screen.drawSoon(), terminal: { rows: 34 } } as TUI;
/** Marks for a cursor that the host would paint. The terminal's own is used. */
// deno-lint-ignore no-control-regex
const PAINTED_CURSOR = /\x1b_pi:\/?fc\x07/g;
const INDENT = "  ";

export class LineEditor extends Editor implements Widget {
  readonly pasted: Pastes = new Pastes();

  constructor(private readonly label: string, onEntry: (entry: Entry) => void) {
    super(HOST, { borderColor: dim, selectList: LIST_THEME }, { autocompleteMaxVisible: 8 });
    this.focused = true;
    this.onSubmit = (line) => onEntry({ line, text: this.pasted.expand(line).trim() });
  }

  press(key: string): void {
    this.handleInput(key);
  }

  paste(text: string): void {
    this.insertTextAtCursor(this.pasted.collapse(text.replace(/\r\n?/g, "\n")));
  }

  /** A long label gets rows of its own once the text no longer fits behind it. */
  override render(width: number): string[] {
    const room = width - visibleWidth(this.label);
    const isBehind = visibleWidth(this.label) <= INDENT.length || visibleWidth(this.getText()) + 1 < room;
    const rows = super.render(Math.max(4, isBehind ? room : width - INDENT.length)).filter((row) => row !== "")
      .map((row, index) => (isBehind && index === 0 ? this.label : INDENT) + row.replace(PAINTED_CURSOR, ""));
    return isBehind ? rows : [...wrapTextWithAnsi(this.label, width), ...rows];
  }

  protected override renderTopBorder(_width: number, hidden: number): string {
    return hidden > 0 ? dim(`↑ ${hidden} more`) : "";
  }

  protected override renderBottomBorder(_width: number, hidden: number): string {
    return hidden > 0 ? dim(`↓ ${hidden} more`) : "";
  }
}
