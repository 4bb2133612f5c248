// Patterns for commands, tools and hosts. Unlike in a glob, `?`, `[` and `{` are plain characters, and so is `/`.

/** `*` stands for any text. */
export function wildcardMatches(pattern: string, text: string): boolean {
  const [first, ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return text === first;
  let position = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.startsWith(first) && text.endsWith(last) && position <= text.length - last.length;
}
