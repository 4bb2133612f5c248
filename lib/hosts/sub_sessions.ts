// Remembers the session that a sub-agent belongs to, for hosts that give it an id of its own and name only its parent.
// The files lie among the guard's own, and expire as those do.
import { dirname, join } from "node:path";
import { objectOf, tryParseJson } from "../base/json.ts";
import { unlessMissing } from "../guard/unless_missing.ts";
import { stateDir } from "../os/paths.ts";
import { stringOf } from "./fields.ts";

const VERSION = 1;
const LONGEST_NAME = 200;

/** The session itself, where it is no sub-agent's. */
export function rootSession(session: string): string {
  const { version, root } = objectOf(tryParseJson(unlessMissing(() => Deno.readTextFileSync(pathOf(session))) ?? "{}"));
  return version === VERSION ? stringOf(root) ?? session : session;
}

/** Returns the root of both. */
export function joinSession(child: string, parent: string): string {
  const root = rootSession(parent);
  if (rootSession(child) !== root) {
    Deno.mkdirSync(dirname(pathOf(child)), { recursive: true, mode: 0o700 });
    Deno.writeTextFileSync(pathOf(child), JSON.stringify({ version: VERSION, root }), { mode: 0o600 });
  }
  return root;
}

function pathOf(session: string): string {
  return join(stateDir(), "guard", `${session.replace(/[^\w-]/g, "_").slice(-LONGEST_NAME)}.parent.json`);
}
