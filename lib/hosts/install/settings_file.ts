// Reads and replaces a host's settings file, which may hold the user's keys and may be a link into their dotfiles.
import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { messageOf, UserError } from "../../base/errors.ts";
import { MAX_HOST_SETTINGS_BYTES, sizeText } from "../../base/limits.ts";
import { stateDir } from "../../os/paths.ts";
import { realPath } from "../../os/real_path.ts";
import { replaceFile } from "../../os/replace_file.ts";

const BYTE_ORDER_MARK = "\ufeff";

export class SettingsFile {
  /** Without its byte-order mark. Empty where there is no file yet. */
  readonly text: string;
  readonly #original: string | undefined;

  constructor(readonly path: string) {
    this.#original = this.#orRefuse(() => readText(path));
    this.text = this.#original?.replace(/^\ufeff/, "") ?? "";
  }

  get exists(): boolean {
    return this.#original !== undefined;
  }

  /** The result of `reading` the text. A failure names the file. */
  read<Value>(reading: (text: string) => Value): Value {
    return this.#orRefuse(() => reading(this.text));
  }

  /** Replaces the file, or with no `text` removes it. Returns the backup's path, if there was a file to keep. */
  write(text: string | undefined): string | undefined {
    return this.#orRefuse(() => {
      if (this.exists && (statSync(this.path).mode & 0o222) === 0) throw new UserError("it is read-only");
      const backup = this.#original === undefined ? undefined : backUp(this.path, this.#original);
      Deno.mkdirSync(dirname(realPath(this.path)), { recursive: true });
      if (text === undefined) Deno.removeSync(this.path);
      else replaceFile(this.path, (this.#original?.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "") + text);
      return backup;
    }, "cannot write it: ");
  }

  #orRefuse<Value>(action: () => Value, lead: string = ""): Value {
    try {
      return action();
    } catch (error) {
      const cause = lead + messageOf(error).replace(/\.$/, "");
      throw new UserError(`${this.path}: ${cause}. The file was left as it is; mend it and try again`);
    }
  }
}

function readText(path: string): string | undefined {
  const info = statSync(path, { throwIfNoEntry: false });
  if (!info) return undefined;
  if (!info.isFile()) throw new UserError("this is no regular file");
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

/** Never beside the file: git may ignore it for the keys that it holds, and would not ignore the copy. */
function backUp(path: string, text: string): string {
  const folder = join(stateDir(), "backups");
  Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
  const backup = join(folder, `${createHash("sha256").update(path).digest("hex").slice(0, 12)}-${basename(path)}`);
  replaceFile(backup, text, 0o600);
  return backup;
}
