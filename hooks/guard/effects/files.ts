// What reading, writing or deleting a path does. Paths are only spelled out here, never looked up.
import { posix } from "node:path";
import { controlsWhatRuns, holdsCredentials } from "../../sensitive_paths.ts";
import { withTilde } from "../values.ts";
import type { Effect, EffectKind, Setting } from "./effect.ts";

const SCRATCH = /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders|dev)\/(?!\*$).|^\/~\/AppData\/Local\/Temp\/./;
const NEW_SCRATCH = /^\$(?:\{?(?:TMPDIR|TMP|TEMP)\b[^/]*|\(mktemp\b[^)]*\))/;

/** Wherever the state folder is. */
const GUARDS_STATE = /\/mm\/(?:dismissed-v\d+(?:\/[^/]+)?|guard(?:\/[^/]*(?:\.jsonl?|\*))?)$/;

/** With forward slashes, and the home folder as `/~`, however it was spelled. */
export function absolutePath(path: string, { folder, home }: Pick<Setting, "folder" | "home">): string {
  const rooted = withTilde(path.replaceAll("\\", "/").replace(NEW_SCRATCH, "/tmp/new"))
    .replace(/^\$\{?PWD\}?|^\$\(pwd\)/, ".")
    .replace(/^(?=~(?:\/|$)|[a-z]:\/)/i, "/");
  const whole = posix.resolve(folder, rooted);
  return home && isWithin(home, whole) ? `/~${whole.slice(home.length)}` : whole;
}

export function reading(path: string, setting: Setting): Effect[] {
  // `.env*` reads `.env`.
  const isSecret = holdsCredentials(absolutePath(path.replace(/[.*]*\*$/, ""), setting));
  return isSecret ? [effectOn("credentials", path, setting)] : touching(path, setting);
}

export function writing(path: string, setting: Setting): Effect[] {
  const whole = absolutePath(path, setting);
  if (GUARDS_STATE.test(whole)) return [effectOn("dismisses", path, setting)];
  // Clearing a stale lock is everyday git.
  const isSetting = controlsWhatRuns(whole) && !whole.endsWith(".lock");
  return isSetting ? [effectOn("settings", path, setting)] : touching(path, setting);
}

export function deleting(path: string, setting: Setting): Effect[] {
  const whole = absolutePath(path, setting);
  // The neighbours of a project that lies in the temporary folder are no scratch files.
  const isScratch = SCRATCH.test(whole) && !SCRATCH.test(setting.project);
  if (isScratch && !GUARDS_STATE.test(whole)) return [];
  return isWithin(setting.project, whole) ? writing(path, setting) : [effectOn("deletes", path, setting)];
}

function touching(path: string, setting: Setting): Effect[] {
  const whole = absolutePath(path, setting);
  return isWithin(setting.project, whole) || whole.startsWith("/dev/") ? [] : [effectOn("touches", path, setting)];
}

function effectOn(kind: EffectKind, path: string, setting: Setting): Effect {
  const whole = absolutePath(path, setting);
  const subject = isWithin(setting.project, whole)
    ? posix.relative(setting.project, whole)
    : whole.replace(/^\/~/, "~");
  return { kind, subject, aliases: [path] };
}

function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}
