// Tells which agent sent an event. The event decides, never a flag: hosts load each other's hook files.
import { UserError } from "../base/errors.ts";
import { isObject, type JsonObject, tryParseJson } from "../base/json.ts";
import { stringOf } from "./fields.ts";
import type { Host } from "./host.ts";
import { HOSTS } from "./hosts.ts";

export interface HostEvent {
  host: Host;
  event: JsonObject;
}

/** Throws a UserError for anything but a known agent's event. */
export function recognised(event: unknown): HostEvent {
  const host = isObject(event) && hostOf(event);
  if (!host) throw new UserError("the input is no hook event of an agent that mm knows; see docs/other-agents.md");
  return { host, event };
}

function hostOf(event: JsonObject): Host | undefined {
  return HOSTS.find((host) => host.recognises(event));
}

/** The agent's working folder. */
export function folderOf({ cwd, workspace_roots }: JsonObject): string | undefined {
  return stringOf(cwd) || (Array.isArray(workspace_roots) ? stringOf(workspace_roots[0]) : undefined);
}

/** The JSON object in a text, after any number of byte-order marks (Cursor on Windows sends up to two). */
export function parseEvent(text: string): JsonObject | undefined {
  // trimStart counts a byte-order mark as white space.
  const json = text.trimStart();
  const value = json.startsWith("{") ? tryParseJson(json) : undefined;
  return isObject(value) ? value : undefined;
}

/** Whether mm's own agent sent this text. The id is random, so a checked text cannot claim to be an event. */
export function isOwnEvent(text: string, hookId: string): boolean {
  return text.includes(hookId) && parseEvent(text)?.id === hookId;
}

/** Only for a hint about --hook: what a text looks like must never choose the mode. */
export function looksLikeEvent(text: string): boolean {
  const event = parseEvent(text);
  return event !== undefined && hostOf(event) !== undefined;
}
