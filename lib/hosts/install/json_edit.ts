// Adds and removes items of a JSON text, comments allowed, and leaves every other character as it was.
import { evaluate, parse, type Token, type ValueNode } from "@humanwhocodes/momoa";

/** Keys and indices, from the top down. */
export type Path = (string | number)[];

type Span = [start: number, end: number];

export class JsonText {
  readonly text: string;
  readonly #root: ValueNode;
  readonly #tokens: Token[];

  /** Throws an error that gives the line and column. */
  constructor(text: string) {
    const { body, tokens } = parse(text, { mode: "jsonc", ranges: true, tokens: true, allowTrailingCommas: true });
    this.text = text;
    this.#root = body;
    this.#tokens = tokens!;
  }

  get(path: Path): unknown {
    const node = this.#node(path);
    return node && evaluate(node);
  }

  /** Adds a last item to the list at `path`, or with `key` to the object there, in the file's own layout. */
  append(path: Path, value: unknown, key?: string): JsonText {
    const container = this.#node(path)!;
    const [open, close] = container.range!;
    const newline = this.text.includes("\r\n") ? "\r\n" : "\n";
    const step = this.text.match(/^[ \t]+(?=")/m)?.[0] ?? "  ";
    const margin = newline + this.text.slice(this.text.lastIndexOf("\n", open) + 1).match(/^[ \t]*/)![0];
    const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
    const item = `\n${label}${JSON.stringify(value, null, step)}`.replaceAll("\n", margin + step);

    const last = itemsOf(container).at(-1);
    const hasTrailingComma = last && this.#commaAfter(last[1]);
    // After any comment that follows the last item, so that the comment stays with what it describes.
    const end = this.#tokensIn([open, close - 1]).at(-1)!.range![1];
    const closing = last || this.text.slice(end, close).includes("\n") ? "" : margin;
    const text = splice(this.text, [end, end], item + (hasTrailingComma ? "," : "") + closing);
    return new JsonText(last && !hasTrailingComma ? splice(text, [last[1], last[1]], ",") : text);
  }

  /** Removes an item and its comma. Comments stay, even those inside the item. */
  remove(path: Path): JsonText {
    const container = this.#node(path.slice(0, -1))!;
    const items = itemsOf(container);
    const index = items.findIndex(([, end]) => end === this.#node(path)!.range![1]);
    const [start, end] = items[index];
    const comments = this.#tokensIn([start, end]).filter(({ type }) => type.endsWith("Comment"));
    const kept = comments.map(({ range }) => this.text.slice(...range!) + "\n").join("");
    const before = this.#tokensIn([0, start]).at(-1)!;
    const comma = this.#commaAfter(end) ?? (index > 0 ? this.#commaAfter(items[index - 1][1]) : undefined);
    // The line break that ends a line comment may go only if another one follows.
    const keepsSpace = kept || (before.type === "LineComment" && !/^,?[ \t]*\r?\n/.test(this.text.slice(end)));
    const edits: [Span, string][] = [[[keepsSpace ? start : before.range![1], end], kept]];
    if (comma) edits.push([comma, ""]);
    const edited = new JsonText(
      edits.sort(([a], [b]) => b[0] - a[0]).reduce((text, [span, by]) => splice(text, span, by), this.text),
    );
    return edited.#closeUp(path.slice(0, -1));
  }

  /** An emptied list or object becomes `[]` or `{}` again. */
  #closeUp(path: Path): JsonText {
    const [open, close] = this.#node(path)!.range!;
    const inside: Span = [open + 1, close - 1];
    return this.text.slice(...inside).trim() === "" ? new JsonText(splice(this.text, inside, "")) : this;
  }

  #node(path: Path): ValueNode | undefined {
    return path.reduce(childOf, this.#root as ValueNode | undefined);
  }

  #tokensIn([start, end]: Span): Token[] {
    return this.#tokens.filter(({ range }) => range![0] >= start && range![1] <= end);
  }

  #commaAfter(offset: number): Span | undefined {
    const next = this.#tokens.find(({ type, range }) => range![0] >= offset && !type.endsWith("Comment"));
    return next?.type === "Comma" ? next.range : undefined;
  }
}

function childOf(node: ValueNode | undefined, key: string | number): ValueNode | undefined {
  if (node?.type === "Array") return typeof key === "number" ? node.elements[key]?.value : undefined;
  // Of a key that occurs twice, hosts use the last.
  return node?.type === "Object" ? node.members.findLast(({ name }) => evaluate(name) === key)?.value : undefined;
}

function itemsOf(node: ValueNode): Span[] {
  if (node.type === "Array") return node.elements.map(({ value }) => value.range!);
  return node.type === "Object" ? node.members.map(({ name, value }) => [name.range![0], value.range![1]]) : [];
}

function splice(text: string, [start, end]: Span, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}
