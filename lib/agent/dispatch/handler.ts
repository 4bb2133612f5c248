// The one shape of a handler, and what the loop lends to the types that need more than a process or a socket.
import type { JsonObject } from "../../base/json.ts";
import type { CheckReport } from "../../checks/report_line.ts";

/** A handler rejects where it failed. */
export interface HandlerOutput {
  text: string;
  /** Why a check that ran as this hook could not do its job. */
  notChecked?: string;
  verdicts?: CheckReport[];
}

/** Calls a tool past hooks and approval: `(name, input, signal) => registry.callFromHook(name, input, signal)`. */
export type McpToolDispatcher = (
  name: string,
  input: JsonObject,
  signal: AbortSignal,
) => Promise<{ output: string; isError: boolean }>;

/** Runs a named agent and returns its answer. */
export type AgentDispatcher = (agent: string, prompt: string, signal: AbortSignal) => Promise<string>;

/** Puts one question to a chat model, with no tools. Without `model` it is the agent's own. */
export type PromptDispatcher = (prompt: string, model: string | undefined, signal: AbortSignal) => Promise<string>;
