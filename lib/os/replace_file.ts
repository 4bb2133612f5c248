/** Writes beside the file and renames, so that a full disk or a kill leaves the old content whole. */
export function replaceFile(path: string, text: string, mode?: number): void {
  const temporary = `${path}.${crypto.randomUUID().slice(0, 8)}.tmp`;
  try {
    Deno.writeTextFileSync(temporary, text, { createNew: true, mode: mode && mode & 0o777 });
    Deno.renameSync(temporary, path);
  } catch (error) {
    try {
      Deno.removeSync(temporary);
    } catch { /* It was never made. */ }
    throw error;
  }
}
