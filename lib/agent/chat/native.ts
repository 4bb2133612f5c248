// Providers sign or encrypt a model's reasoning, and want it back as they sent it. It is of use to that model alone.
import type { JsonObject } from "../../base/json.ts";
import type { Api, AssistantMessage, Native, ToolCall } from "./chat.ts";

/** Stands among a reply's native parts for its next tool call, which is kept only in `calls`. */
export const CALL_SLOT = { type: "call" } as const;

export function nativeOf({ native }: AssistantMessage, api: Api, model: string): Native | undefined {
  return native?.api === api && (native.model ?? model) === model ? native : undefined;
}

/** The parts with each call in its slot. */
export function withCalls(parts: JsonObject[], calls: ToolCall[], wire: (call: ToolCall) => JsonObject): JsonObject[] {
  const waiting = calls.map(wire);
  return [...parts.flatMap((part) => part.type === CALL_SLOT.type ? waiting.splice(0, 1) : [part]), ...waiting];
}
