/** The source of a group that matches any of the patterns. Their flags are dropped. */
export function alternatives(...patterns: RegExp[]): string {
  return `(?:${patterns.map(({ source }) => source).join("|")})`;
}
