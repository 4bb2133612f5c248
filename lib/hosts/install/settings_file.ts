// Reads and replaces a host's settings file, which may hold the user's keys and may be a link into their dotfiles.
import { dirname, resolve } from "node:path";
import { messageOf, UserError } from "../../base/errors.ts";
import { isObject } from "../../base/json.ts";
import { MAX_HOST_SETTINGS_BYTES, sizeText } from "../../base/limits.ts";
import { replaceFile } from "../../os/replace_file.ts";
import { JsonText } from "./json_edit.ts";

const BYTE_ORDER_MARK = "\ufeff";

export interface SettingsFile {
  path: string;
  /** Absent where there is no file yet. */
  original?: string;
  settings: JsonText;
}

export function refusal(path: string, cause: string): UserError {
  return new UserError(`${path}: ${cause}. The file was left as it is; mend it and try again`);
}

export function readSettings(path: string): SettingsFile {
  try {
    const original = readText(path);
    return { path, original, settings: parseSettings(original?.replace(/^\ufeff/, "") ?? "") };
  } catch (error) {
    throw refusal(path, messageOf(error).replace(/\.$/, ""));
  }
}

function readText(path: string): string | undefined {
  const info = unlessMissing(() => Deno.statSync(path));
  if (!info) return undefined;
  if (!info.isFile) throw new UserError("this is no regular file");
  if (info.size > MAX_HOST_SETTINGS_BYTES) {
    throw new UserError(`it is larger than the limit of ${sizeText(MAX_HOST_SETTINGS_BYTES)}`);
  }
  const bytes = Deno.readFileSync(path);
  // Converting the file would change bytes that are not mm's, and the hosts themselves read only UTF-8.
  if (bytes.includes(0)) throw new UserError("it is saved as UTF-16, and must be UTF-8");
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new UserError("it is not saved as UTF-8");
  }
}

function parseSettings(text: string): JsonText {
  let settings: JsonText;
  try {
    settings = new JsonText(text.trim() === "" ? "{}\n" : text);
  } catch (error) {
    if (error instanceof RangeError) throw new UserError("it is nested too deeply");
    // The parser's own message can quote the file, and so a key.
    const { line, column } = error as { line?: number; column?: number };
    throw new UserError(`invalid JSON${line ? ` at line ${line}, column ${column}` : ""}`);
  }
  if (!isObject(settings.get([]))) throw new UserError("it does not hold a JSON object");
  return settings;
}

/** Replaces the file, or with no `settings` removes it. Returns the backup's path, if there was a file to keep. */
export function writeSettings({ path, original }: SettingsFile, settings: JsonText | undefined): string | undefined {
  try {
    const real = linkTarget(path);
    Deno.mkdirSync(dirname(real), { recursive: true });
    const mode = unlessMissing(() => Deno.statSync(real))?.mode ?? undefined;
    if (mode !== undefined && (mode & 0o222) === 0) throw new UserError("it is read-only");
    const backup = original === undefined ? undefined : `${path}.mm.bak`;
    if (backup) replaceFile(backup, original!, mode);
    if (!settings) Deno.removeSync(path);
    else replaceFile(real, (original?.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "") + settings.text, mode);
    return backup;
  } catch (error) {
    throw refusal(path, `cannot write it: ${messageOf(error)}`);
  }
}

/** Where a link leads, even if nothing is there yet. */
function linkTarget(path: string): string {
  const isLink = unlessMissing(() => Deno.lstatSync(path))?.isSymlink;
  return isLink ? linkTarget(resolve(Deno.realPathSync(dirname(path)), Deno.readLinkSync(path))) : path;
}

function unlessMissing<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}
