// What the loop reports. The terminal and `-json` each render these, and `-json` prints most as they are.
import type { JsonObject } from "../base/json.ts";
import type { HookRun } from "./dispatch/events.ts";
import type { FileChange, ToolResult } from "./tools/tool.ts";
import type { Usage } from "./chat/chat.ts";
import type { ModelEvent } from "./chat/model.ts";

export const EVENTS_VERSION = 1;

type OwnEvent =
  | { type: "session"; version: number; id: string; model: string; resumed: boolean }
  | { type: "interjection"; text: string }
  | ModelEvent
  | ({ type: "usage" } & Usage)
  | { type: "toolCall"; id: string; name: string; input: JsonObject; attached?: true }
  | { type: "toolOutput"; id: string; text: string }
  | ({ type: "fileChange"; id: string } & FileChange)
  | ({ type: "toolResult"; id: string; name: string } & Omit<ToolResult, "refused" | "change">)
  | { type: "hold"; id: string; name: string; reason: string; findingId?: string }
  | ({ type: "hook" } & HookRun)
  | { type: "compacted"; messagesBefore: number; messagesAfter: number }
  | { type: "answer"; text: string; cutOff?: true }
  | { type: "error"; message: string };

/** `agent` names the asked agent that an event comes from, as `researcher` or `researcher/reader`. */
export type AgentEvent = OwnEvent & { agent?: string };

/** The others repeat what a `toolResult` tells, at any length, for a host that shows progress or takes changes back. */
export function isPrinted({ type }: AgentEvent): boolean {
  return type !== "toolOutput" && type !== "fileChange";
}

export type Emit = (event: AgentEvent) => void;

/** What a call is about, for a heading. Not yet made safe to show. */
export function subjectOf(input: JsonObject): string {
  const { command, url, pattern, path, agent, prompt, name } = input;
  const main = [command, url, pattern, path, agent, prompt, name].filter((value) => typeof value === "string");
  return main.length > 0 ? main.join(" ") : JSON.stringify(input);
}
