// The one shape of an agent that can run a check as its hook.
import type { Step } from "../../hooks/check.ts";
import type { Hold } from "../../hooks/guard/hold.ts";
import type { JsonObject } from "../base/json.ts";
import type { Target } from "./install/target.ts";

/** A step, and what the host says about where its text lies. */
export interface ToolResult extends Step {
  tool: string;
  /** The host cut a command's output, and saved it nowhere. */
  isCut?: boolean;
  /** The host cut a command's output and saved all of it in this file. */
  savedOutput?: string;
  /** The host left the text out of the event, so it has to be read from `target`. */
  textInTarget?: boolean;
  /** The host left a sub-agent's question out of the event, and keeps it in a file. */
  questionIn?: { path: string; parse(text: string): string | undefined };
}

/** A call as its host reports it, in a hook's event or in a transcript. Any part may be missing or of another type. */
export interface ToolUse {
  name: unknown;
  input: unknown;
  result?: unknown;
  /** The host reports an error, and `result` is its text. */
  failed?: boolean;
}

/** What an event tells of. */
export type Moment =
  /** Hosts send their own notes and a sub-agent's brief by the same event as what the person typed. */
  | { type: "prompt"; text: string; isTyped: boolean }
  | { type: "call"; use: ToolUse }
  | { type: "result"; use: ToolUse }
  /** Text that reaches the model, and needs no reading by `tools`. */
  | { type: "report"; step: ToolResult };

export interface Said {
  /** `context` is for the model, and `notice` tells the person of it. */
  warning?: { context: string; notice: string };
  /** What went wrong in mm. It is for the person, and never for the model. */
  fault?: string;
}

export interface Session {
  id: unknown;
  /** Where a sub-agent has a session of its own. */
  parent?: unknown;
}

export interface Host {
  name: string;
  recognises(event: JsonObject): boolean;
  /** Undefined for an event that is of no concern to mm. */
  momentOf(event: JsonObject): Moment | undefined;
  /** The events to hook a check to, for a message to whoever chose another. */
  resultEvents: string[];
  tools: {
    KINDS: Record<string, ToolResult["kind"]>;
    /** Throws a UserError where the result has no text to check. Undefined means that it is still to come. */
    stepOf(use: ToolUse): ToolResult | undefined;
  };
  /** The lines to print, which leave out whatever the host has no way to show. */
  reply(said: Said, event: JsonObject): JsonObject[];
  guard?: {
    sessionOf(event: JsonObject): Session;
    /** Asks the person where the host can be relied on to, and denies elsewhere. */
    hold(hold: Hold, event: JsonObject): JsonObject;
  };
  /** Loaded on demand, since a hook has no use for it. */
  install?(): Promise<{ target: Target }>;
}
