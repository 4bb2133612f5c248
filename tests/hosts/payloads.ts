// Events captured from the real agents, and what mm must make of each.
import { readdirSync, readFileSync } from "node:fs";

const FOLDER = new URL("../fixtures/payloads/", import.meta.url);

export const PAYLOAD_NAMES = readdirSync(FOLDER).map((file) => file.replace(/\.json$/, "")).sort();

/** A captured event, with each `[from, to]` swapped inside its strings. */
// deno-lint-ignore no-explicit-any
export function payload(name: string, ...swaps: [string, string][]): any {
  const swap = (text: string) => swaps.reduce((result, [from, to]) => result.replaceAll(from, () => to), text);
  const json = readFileSync(new URL(`${name}.json`, FOLDER), "utf8");
  return JSON.parse(json, (_, value) => typeof value === "string" ? swap(value) : value);
}

export function ownEvent(name: string, input: object, output: string, more: object = {}) {
  return { event: "postToolCall", id: "abc123", sessionId: "s", cwd: "/p", tool: { name, input }, output, ...more };
}

/** Cursor was never run: this follows its documentation. */
export function cursorEvent(tool_name: string, tool_input: object, output: object) {
  const common = { conversation_id: "c", cursor_version: "3.9.16", workspace_roots: ["/p"], cwd: "" };
  return { ...common, hook_event_name: "postToolUse", tool_name, tool_input, tool_output: JSON.stringify(output) };
}

/** The prompt by which Claude Code tells its model that a background sub-agent has ended. */
export function notification(result: string, status = "completed"): string {
  return `<task-notification>\n<task-id>a1</task-id>\n<tool-use-id>toolu_1</tool-use-id>\n<status>${status}</status>\n` +
    `<summary>Agent "ask" finished</summary>\n<result>${result}</result>\n</task-notification>`;
}
