// Patterns whose only special character is `*`. No regular expression is built, so no pattern can make matching slow.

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

/** `*` stands for any text within one name, and `**` for any number of folders. */
export function globMatches(pattern: string, path: string): boolean {
  const names = path.split("/");
  let reached = [0];
  for (const part of pattern.split("/")) {
    if (reached.length === 0) return false;
    const [first] = reached;
    reached = part === "**"
      ? Array.from({ length: names.length - first + 1 }, (_, step) => first + step)
      : reached.filter((index) => index < names.length && wildcardMatches(part, names[index])).map((index) =>
        index + 1
      );
  }
  return reached.includes(names.length);
}
