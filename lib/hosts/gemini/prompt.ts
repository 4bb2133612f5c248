/** What follows this in a prompt is the text of the files that the person named with `@`. */
const ATTACHED_FILES = "--- Content from referenced files ---";

export function typedPart(prompt: string): string {
  return prompt.split(ATTACHED_FILES, 1)[0];
}
