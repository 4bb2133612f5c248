// Reads what a handler answered. What cannot be understood is a failure, so that it never passes for a clean result.
import { isObject, type JsonObject, tryParseJson } from "../../base/json.ts";
import { MAX_HOOK_REPLY_BYTES, sizeText } from "../../base/limits.ts";
import { BLOCKABLE_EVENTS, type HookConfig, type HookEventName } from "../../config/hook_config.ts";
import { plainLine } from "../../text/plain.ts";
import type { HookOutcome } from "./events.ts";
import type { HandlerOutput } from "./handler.ts";

export function outcomeOf(output: HandlerOutput, type: HookConfig["type"], event: HookEventName): HookOutcome {
  const outcome = readReply(output.text.trim(), type, event);
  const { notChecked } = output;
  return outcome.status === "nothing" && notChecked !== undefined
    ? { status: "not checked", reason: notChecked }
    : outcome;
}

function readReply(text: string, type: HookConfig["type"], event: HookEventName): HookOutcome {
  if (text === "") return { status: "nothing" };
  if (text.length > MAX_HOOK_REPLY_BYTES) return failed(`the reply is larger than ${sizeText(MAX_HOOK_REPLY_BYTES)}`);
  const speaksProse = type !== "command" && type !== "http";
  const reply = tryParseJson(speaksProse ? unfenced(text) : text);
  if (!isReply(reply)) {
    if (speaksProse) return { status: "context", context: text };
    return failed(`not a reply, which is {"context":"…"} or {"block":"…"}: ${plainLine(text, 60)}`);
  }
  const { block, context } = reply;
  if (typeof context !== "string" && context != null) return failed('"context" must be text');
  const blocks = block != null && block !== false;
  if (blocks && BLOCKABLE_EVENTS.includes(event)) {
    return { status: "blocked", reason: typeof block === "string" && block.trim() || "a hook gave no reason" };
  }
  if (context?.trim()) return { status: "context", context };
  return blocks ? failed(`${event} has no action to block`) : { status: "nothing" };
}

function isReply(value: unknown): value is JsonObject {
  return isObject(value) && ("context" in value || "block" in value || Object.keys(value).length === 0);
}

/** Chat models like to put JSON in a Markdown fence. */
function unfenced(text: string): string {
  return text.startsWith("```") && text.endsWith("```") ? text.slice(3, -3).replace(/^json/i, "") : text;
}

function failed(reason: string): HookOutcome {
  return { status: "failed", reason };
}
