// Which local files a result consists of, so that --exclude can exempt it.
import type { Step } from "../../hooks/check.ts";

// Codex has no read tool, and the others use the shell too. Only a command that can print nothing but the files that
// it names counts: no pipe, list, redirection, variable or wildcard.
const PRINTER = /^(?:cat(?: -n)?|nl(?: -ba)?|(?:head|tail)(?: -n ?\+?\d+| -\d+)?|sed -n (['"]?)\d+(?:,\d+)?p\1) (.+)$/;
const PLAIN_PATH = /^(['"]?)([\w./@+][\w./@+-]*)\1$/;

export function isExempt(step: Step, isExcluded: (path: string) => boolean): boolean {
  const paths = filesRead(step);
  return paths.length > 0 && paths.every(isExcluded);
}

/** Empty where the result may hold anything else. */
function filesRead({ kind, target, command }: Step): string[] {
  if (kind === "read") return target === undefined ? [] : [target];
  const words = kind === "shell" ? command?.trim().match(PRINTER)?.[2].split(/ +/) ?? [] : [];
  const paths = words.flatMap((word) => word.match(PLAIN_PATH)?.[2] ?? []);
  return paths.length === words.length ? paths : [];
}
