// The findings that the user has dismissed: an empty file for each id, so that parallel commands lose none.
import { join } from "node:path";
import { stateDir } from "../os/paths.ts";
import { FINDING_ID } from "./findings.ts";

/** The format's version is in its name. */
function folder(): string {
  return join(stateDir(), "dismissed-v1");
}

/** Empty where the list cannot be read: more is then flagged, never less. */
export function readDismissed(): Set<string> {
  try {
    return new Set(Array.from(Deno.readDirSync(folder()), ({ name }) => name).filter((id) => FINDING_ID.test(id)));
  } catch {
    return new Set();
  }
}

/** `id` must match FINDING_ID. */
export function dismiss(id: string): void {
  Deno.mkdirSync(folder(), { recursive: true, mode: 0o700 });
  Deno.writeTextFileSync(join(folder(), id), "", { mode: 0o600 });
}

/** `id` must be in the list. */
export function undoDismissal(id: string): void {
  Deno.removeSync(join(folder(), id));
}
