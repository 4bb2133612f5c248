// Cuts a text into its smallest parts that can stand alone: lines, sentences, fields and comments.

/** Sizes are in characters, of which those outside ASCII count three times, as they do in tokens. */
export const LARGEST_CLAUSE = 200;
const SHORTEST_FOLDED_LINE = 56;

export interface Clauses {
  /** Clause i is `text[offsets[i]..offsets[i + 1])`. */
  offsets: number[];
  /** The size of everything before clause i. */
  sizes: number[];
}

export function splitClauses(text: string): Clauses {
  const offsets = [0];
  const sizes = [0];
  let size = 0;
  let space = 0;
  let sizeAtSpace = 0;
  let sizeBefore = 0;
  for (let end = 1; end <= text.length; end++) {
    const code = text.charCodeAt(end - 1);
    size += code < 0x80 ? 1 : 3;
    if (code === 0x20) {
      space = end;
      sizeAtSpace = size;
    }
    // No ASCII letter ends a clause, and most characters are such letters.
    if (end === text.length || ((code < 0x40 || code > 0x7f) && endsClause(text, end, code))) {
      offsets.push(end);
      sizes.push(sizeBefore = size);
    } else if (size - sizeBefore > LARGEST_CLAUSE - 3) {
      const atSpace = sizeAtSpace > sizeBefore;
      offsets.push(atSpace ? space : end);
      sizes.push(sizeBefore = atSpace ? sizeAtSpace : size);
    }
  }
  return { offsets, sizes };
}

function endsClause(text: string, end: number, code: number): boolean {
  const before = text[end - 2];
  switch (code) {
    case 0x0a:
      return !isFolded(text, end);
    case 0x3002: // ideographic full stop
      return true;
    case 0x20:
      return before === "." || before === "!" || before === "?" || text[end] === "<";
    case 0x2c: // `",` ends a field
    case 0x3a: // `":` ends its name
      return before === '"' || before === "'";
    case 0x3e:
      return text[end] === "<" || before === "-";
    default:
      return false;
  }
}

/** Whether the line break before `end` only wraps a sentence, as in YAML, mail and much Markdown. */
function isFolded(text: string, end: number): boolean {
  const isLowerCase = (letter: string = ""): boolean => letter >= "a" && letter <= "z";
  if (!isLowerCase(text[end]) || !(isLowerCase(text[end - 2]) || text[end - 2] === ",")) return false;
  return end > SHORTEST_FOLDED_LINE && !text.slice(end - SHORTEST_FOLDED_LINE, end - 1).includes("\n");
}
