// Where mm keeps things between runs.
import { isAbsolute, join } from "node:path";
import { UserError } from "../base/errors.ts";

export function homeDir(): string {
  const home = Deno.env.get("HOME") || Deno.env.get("USERPROFILE");
  if (!home) throw new UserError("there is no home folder: set HOME");
  return home;
}

/** Saved conversations, input history and the list of trusted agent files. */
export function stateDir(): string {
  return ownFolder("XDG_STATE_HOME", "LOCALAPPDATA", join(".local", "state"));
}

/** The user's own agent file, for folders that have none. */
export function configDir(): string {
  return ownFolder("XDG_CONFIG_HOME", "APPDATA", ".config");
}

/** What can be worked out again, and so may be deleted at any time. */
export function cacheDir(): string {
  return ownFolder("XDG_CACHE_HOME", "LOCALAPPDATA", ".cache");
}

/** Where another agent keeps its things: in the folder that its variable names, or else below the home folder. */
export function hostFolder(variable: string, belowHome: string): string {
  return Deno.env.get(variable) || join(homeDir(), belowHome);
}

function ownFolder(xdgVariable: string, windowsVariable: string, belowHome: string): string {
  const chosen = Deno.env.get(xdgVariable) || (Deno.build.os === "windows" ? Deno.env.get(windowsVariable) : undefined);
  // The XDG specification says to ignore a relative path, which would also put these files inside a project.
  return join(chosen && isAbsolute(chosen) ? chosen : join(homeDir(), belowHome), "mm");
}
