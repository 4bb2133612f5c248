// The one shape of an agent that can run a check as its hook.
import type { Step } from "../../hooks/check.ts";
import type { JsonObject } from "../base/json.ts";

/** A step, and what the host says about where its text lies. */
export interface ToolResult extends Step {
  tool: string;
  /** The host cut a command's output and saved all of it in this file. */
  savedOutput?: string;
  /** The host left the text out of the event, so it has to be read from `target`. */
  textInTarget?: boolean;
}

/** A call as its host reports it, in a hook's event or in a transcript. Any part may be missing or of another type. */
export interface ToolUse {
  name: unknown;
  input: unknown;
  result?: unknown;
  /** The host reports an error, and `result` is its text. */
  failed?: boolean;
}

export interface Host {
  name: string;
  recognises(event: JsonObject): boolean;
  /** Throws a UserError where the event has no text to check. Undefined means that the result is still to come. */
  resultOf(event: JsonObject): ToolResult | undefined;
  /** `context` is for the model. `notice` is for the user, where the host can show one. */
  reply(context: string, notice: string, event: JsonObject): JsonObject;
}

/** The reply that Claude Code, Codex and Gemini CLI share. Codex refuses one with any further key. */
export function nestedReply(context: string, notice: string, event: JsonObject): JsonObject {
  return {
    hookSpecificOutput: { hookEventName: event.hook_event_name, additionalContext: context },
    systemMessage: notice,
  };
}
