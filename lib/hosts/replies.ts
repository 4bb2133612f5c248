// The parts that hosts' replies have in common.
import type { Hold } from "../../hooks/guard/hold.ts";
import type { JsonObject } from "../base/json.ts";
import type { Said } from "./host.ts";

/** All that is for the person, or undefined. */
export function noticeOf({ warning, fault }: Said): string | undefined {
  return [warning?.notice, fault].filter(Boolean).join("\n") || undefined;
}

/** The reply that Claude Code, Codex and Gemini CLI share. Codex refuses one with any further key. */
export function nestedReply(said: Said, { hook_event_name: hookEventName }: JsonObject): JsonObject[] {
  const forModel = said.warning && { hookSpecificOutput: { hookEventName, additionalContext: said.warning.context } };
  return [{ ...forModel, systemMessage: noticeOf(said) }];
}

/** The model hears the way on too, since some hosts show the person nothing but the model's answer. */
export function denial({ reason, forModel, wayOn }: Hold): { person: string; model: string } {
  return { person: `mm: ${reason} ${wayOn}`, model: `${forModel} For the user: ${wayOn}` };
}

export function question({ reason }: Hold): string {
  return `mm: ${reason}`;
}

/** How Claude Code and Codex are told what to do with a call. */
export function permissionReply(decision: "ask" | "deny", reason: string): JsonObject {
  return {
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: decision, permissionDecisionReason: reason },
  };
}
