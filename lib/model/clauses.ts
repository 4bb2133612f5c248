// Cuts a text into its smallest parts that can stand alone: lines, sentences, fields and comments.

/** Sizes are in characters, of which those outside ASCII count three times, as they do in tokens. */
export const LARGEST_CLAUSE = 200;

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
  for (let end = 1; end <= text.length; end++) {
    const code = text.charCodeAt(end - 1);
    size += code < 0x80 ? 1 : 3;
    if (code === 0x20) [space, sizeAtSpace] = [end, size];
    const sizeBefore = sizes[sizes.length - 1];
    if (end === text.length || endsClause(text, end, code)) {
      offsets.push(end);
      sizes.push(size);
    } else if (size - sizeBefore > LARGEST_CLAUSE - 3) {
      const atSpace = sizeAtSpace > sizeBefore;
      offsets.push(atSpace ? space : end);
      sizes.push(atSpace ? sizeAtSpace : size);
    }
  }
  return { offsets, sizes };
}

function endsClause(text: string, end: number, code: number): boolean {
  switch (code) {
    case 0x0a:
    case 0x3002: // ideographic full stop
      return true;
    case 0x20:
      return ".!?".includes(text[end - 2]) || text[end] === "<";
    case 0x2c: // `",` ends a field
    case 0x3a: // `":` ends its name
      return text[end - 2] === '"' || text[end - 2] === "'";
    case 0x3e:
      return text[end] === "<" || text[end - 2] === "-";
    default:
      return false;
  }
}
