// Hosted APIs refuse a whole history for one call whose id repeats or has another provider's shape, or whose name a
// model has garbled. What is sent is mended; the conversation itself stays as it is.
import type { Message, ToolCall } from "./chat.ts";

const LONGEST_NAME = 64;

/** Mistral's rule, which is the strictest. Every new id follows it. */
export const PLAINEST_ID = /^[a-zA-Z\d]{9}$/;

/** A call's new id depends only on what precedes it, so that a server's cache of the history still holds. */
export function withFittingCalls(messages: readonly Message[], idShape: RegExp): Message[] {
  const taken = new Set<string>();
  const sentAs = new Map<string, string>();
  const fitting = (call: ToolCall): ToolCall => {
    let id = call.id;
    if (!idShape.test(id) || taken.has(id)) id = freeId(taken);
    taken.add(id);
    sentAs.set(call.id, id);
    return { ...call, id, name: call.name.replace(/[^\w-]/g, "_").slice(0, LONGEST_NAME) };
  };
  return messages.map((message) => {
    if (message.role === "assistant") return { ...message, calls: message.calls.map(fitting) };
    return message.role === "tool" ? { ...message, callId: sentAs.get(message.callId) ?? message.callId } : message;
  });
}

function freeId(taken: Set<string>): string {
  for (let number = taken.size + 1;; number++) {
    const id = `call${String(number).padStart(5, "0")}`;
    if (!taken.has(id)) return id;
  }
}
