// Hosts show a file to their model with a number before each line.

/** `gutter` matches at a line's start, with the number as its group. A text that does not begin with one is left whole. */
export function withoutGutter(shown: string, gutter: RegExp): { text: string; firstLine?: number } {
  const first = shown.match(gutter);
  if (!first) return { text: shown };
  return { text: shown.split("\n").map((line) => line.replace(gutter, "")).join("\n"), firstLine: Number(first[1]) };
}
