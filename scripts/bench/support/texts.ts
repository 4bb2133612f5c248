// Texts to time. Documents come from the locked packages, so they are real, the same everywhere, and never repeated.
import { join } from "node:path";
import { scan } from "../../../lib/os/scan.ts";
import { packagesOf } from "../../build/packages.ts";

export const KB = 1000;
export const MB = 1000 * KB;

export async function readme(length: number): Promise<string> {
  const { folder } = (await packagesOf("main.ts")).find(({ name }) => name === "html-to-text")!;
  return Deno.readTextFileSync(join(folder, "README.md")).slice(0, length);
}

/** Docs and source code. */
export async function documents(length: number): Promise<string> {
  let text = "";
  for (const { folder } of (await packagesOf("main.ts")).reverse()) {
    for (const { kind, path } of await scan(folder, { gitignore: false })) {
      if (kind === "file" && /\.(md|ts|js)$/.test(path)) text += Deno.readTextFileSync(path);
      if (text.length >= length) return text.slice(0, length);
    }
  }
  throw new Error(`the packages hold only ${text.length} characters`);
}

/** Numbered pieces, so that no two are alike. */
export function filled(length: number, piece: (index: number) => string): string {
  let text = "";
  for (let index = 0; text.length < length; index++) text += piece(index);
  return text.slice(0, length);
}

export function buildLog(length: number): string {
  const end =
    "\nsrc/store.c:88:5: error: 'cursor' undeclared (first use in this function)\nmake: *** [store.o] Error 1\n";
  return filled(length - end.length, (index) => `[${index}] cc -O2 -c src/part_${index}.c -o build/part_${index}.o\n`) +
    end;
}
