// The guard in another agent: which session an event belongs to, and what the guard makes of it.
import type { Call } from "../../hooks/guard/call.ts";
import { UserError } from "../base/errors.ts";
import { type JsonObject, objectOf } from "../base/json.ts";
import { type Guard, openGuard } from "../guard/guard.ts";
import { folderOf } from "./event.ts";
import { toolCall, unpacked } from "./fields.ts";
import type { Host, ToolUse } from "./host.ts";
import { joinSession, rootSession } from "./sub_sessions.ts";

export interface Held {
  tool: string;
  reply: JsonObject;
}

/** A sub-agent shares its parent's guard: each may act on what the other has read. */
export function guardOf(host: Host, event: JsonObject): Guard {
  const { id, parent } = host.guard?.sessionOf(event) ?? {};
  if (typeof id !== "string" || id === "") throw new UserError("the event names no session of another agent");
  const own = `${host.name}-${id}`;
  const isChild = typeof parent === "string" && parent !== "" && parent !== id;
  return openGuard(isChild ? joinSession(own, `${host.name}-${parent}`) : rootSession(own));
}

/** Shows the guard a prompt, a call or the end of a call. What the call returned is for the checks to bring. */
export async function guardEvent(host: Host, event: JsonObject): Promise<Held | undefined> {
  const guard = guardOf(host, event);
  const moment = host.momentOf(event);
  if (moment?.type === "prompt" && moment.isTyped) await guard.typed(moment.text);
  if (moment?.type === "result" && hasRun(host, moment.use)) await guard.ran(callOf(host, moment.use, event));
  if (moment?.type !== "call") return undefined;
  const call = callOf(host, moment.use, event);
  const hold = await guard.holdFor(call);
  return hold && { tool: call.tool, reply: host.guard!.hold(hold, event) };
}

function callOf({ tools }: Host, { name, input }: ToolUse, event: JsonObject): Call {
  const { tool, kind } = toolCall(name, input, tools.KINDS);
  const value = unpacked(input);
  // A tool may take one free text, as Copilot's apply_patch does.
  return { tool, kind, input: typeof value === "string" ? { input: value } : objectOf(value), cwd: folderOf(event) };
}

/** A host may report the person's refusal as a failure. A command that has an exit code did run. */
function hasRun({ tools }: Host, use: ToolUse): boolean {
  return !use.failed || tools.stepOf(use)?.exitCode !== undefined;
}
