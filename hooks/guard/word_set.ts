/** The words of a list that is written as running text, which keeps long tables short. */
export function setOf(words: string): Set<string> {
  return new Set(words.trim().split(/\s+/));
}
