// Tells which agent sent an event. The event decides, never a flag: hosts load each other's hook files.
import { isObject, type JsonObject, tryParseJson } from "../base/json.ts";
import { claude } from "./claude/events.ts";
import { codex } from "./codex/events.ts";
import { copilot } from "./copilot/events.ts";
import { cursor } from "./cursor/events.ts";
import { gemini } from "./gemini/events.ts";
import type { Host } from "./host.ts";
import { mm } from "./mm/events.ts";

/** The first that recognises an event wins. Claude Code is last because the others imitate it. */
const HOSTS = [mm, cursor, gemini, codex, copilot, claude];

export function hostOf(event: JsonObject): Host | undefined {
  return HOSTS.find((host) => host.recognises(event));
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
