// The two ways to ask the person: a question with a typed reply, and a list to pick from.
import { fuzzyFilter, matchesKey, type SelectItem, SelectList } from "@earendil-works/pi-tui";
import { plainText } from "../../text/plain.ts";
import { painter } from "../stdio.ts";
import { CTRL_D, keyboard, type Widget } from "./keyboard.ts";
import { type Entry, LineEditor, LIST_THEME } from "./line_editor.ts";
import { screen } from "./screen.ts";

const LIST_ROWS = 10;
const LIST_LAYOUT = { minPrimaryColumnWidth: 20, maxPrimaryColumnWidth: 60 };

/** The reply, or "" for none. */
export async function askFor(question: string, signal: AbortSignal): Promise<string> {
  const reply = await keyboard.dialog<Entry>((finish) => {
    const editor = new LineEditor(question, finish);
    return {
      press: (key) => key === CTRL_D && editor.getText() === "" ? finish() : editor.press(key),
      paste: (text) => editor.paste(text),
      render: (width) => editor.render(width),
    };
  }, { isQuestion: true, signal });
  screen.print(question + plainText(reply?.line ?? ""));
  return reply?.text ?? "";
}

/** The value of the item that was picked. Typing narrows the list. Labels must be safe for a terminal. */
export function pick(title: string, items: SelectItem[], signal: AbortSignal): Promise<string | undefined> {
  return keyboard.dialog<string>((finish): Widget => {
    const filter = new LineEditor(`${title}: `, () => {});
    const narrowed = (): SelectItem[] => fuzzyFilter(items, filter.getText(), (item) => `${item.label} ${item.value}`);
    let list = new SelectList(items, LIST_ROWS, LIST_THEME, LIST_LAYOUT);
    filter.onChange = () => list = new SelectList(narrowed(), LIST_ROWS, LIST_THEME, LIST_LAYOUT);
    return {
      press(key): void {
        if (matchesKey(key, "escape") || key === CTRL_D) finish();
        else if (matchesKey(key, "enter")) finish(list.getSelectedItem()?.value);
        else if ((["up", "down", "pageUp", "pageDown"] as const).some((id) => matchesKey(key, id))) {
          list.handleInput(key);
        } else filter.press(key);
      },
      paste: (text) => filter.paste(text),
      render: (width) => [
        ...filter.render(width),
        ...list.getSelectedItem() ? list.render(width) : ["  Nothing matches."],
        painter("stderr")("dim", "  Type to narrow, Enter picks, Esc goes back."),
      ],
    };
  }, { isQuestion: false, signal });
}
