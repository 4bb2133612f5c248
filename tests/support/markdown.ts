// The manual's pages, by their path from the top of the repository.
import { join } from "node:path";
import { ROOT } from "./mm.ts";

const FENCED = /^```(\w*)\n([^]*?)^```$/gm;

export function readPage(page: string): string {
  return Deno.readTextFileSync(join(ROOT, page));
}

export function codeBlocks(page: string, language: string): string[] {
  return [...readPage(page).matchAll(FENCED)].filter(([, given]) => given === language).map(([, , block]) => block);
}

export function prose(page: string): string {
  return readPage(page).replace(FENCED, "");
}
