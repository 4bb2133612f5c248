import { UserError } from "../../base/errors.ts";
import { MAX_TOOL_FILE_BYTES, sizeText } from "../../base/limits.ts";

/** Undefined where there is no such file. Refuses what could block or fill memory, such as a pipe or a device. */
export function fileBytes(path: string): Uint8Array | undefined {
  let info;
  try {
    info = Deno.statSync(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
  if (info.isDirectory) throw new UserError(`${path} is a folder; use list_files`);
  if (!info.isFile) throw new UserError(`${path} is not a regular file`);
  if (info.size > MAX_TOOL_FILE_BYTES) {
    throw new UserError(`${path} is larger than ${sizeText(MAX_TOOL_FILE_BYTES)}; use bash, with head, tail or grep`);
  }
  return Deno.readFileSync(path);
}
