// Runs the hooks of an event side by side, each under its deadline, and gathers what they said.
import { AsyncLocalStorage } from "node:async_hooks";
import { messageOf } from "../../base/errors.ts";
import { withDeadline } from "../../base/with_deadline.ts";
import type { CheckName, HookConfig, HooksConfig } from "../../config/hook_config.ts";
import { plainLine } from "../../text/plain.ts";
import { runCommandHook } from "./command_hook.ts";
import { type HookEvent, type HookOutcome, type HookPayload, type HookRun, isFault } from "./events.ts";
import type { AgentDispatcher, HandlerOutput, McpToolDispatcher, PromptDispatcher } from "./handler.ts";
import { runHttpHook } from "./http_hook.ts";
import { hooksFor, subjectOf } from "./matching.ts";
import { mcpToolName, runMcpToolHook } from "./mcp_tool_hook.ts";
import { promptAbout } from "./prompt_about.ts";
import { outcomeOf } from "./reply.ts";
import { dueChecks, hookOfChecks, runOfEach } from "./standard_checks.ts";

export interface DispatcherOptions {
  hooks: HooksConfig;
  /** The checks to run beside them. */
  checks?: readonly CheckName[];
  sessionId: string;
  cwd: string;
  /** The agent file's folder; absent with no file. */
  configDir?: string;
  /** Added to the environment of command hooks, such as the depth counter. Undefined unsets a variable. */
  env?: Record<string, string | undefined>;
  promptDispatcher?: PromptDispatcher;
  mcpToolDispatcher?: McpToolDispatcher;
  agentDispatcher?: AgentDispatcher;
}

export interface DispatchResult {
  /** In the file's order. */
  contexts: string[];
  /** Why the action must not happen. Only an event that comes before one can have it. */
  block?: string;
  /** One for each hook that matched, in the file's order, and then one for each check. */
  runs: HookRun[];
}

// Follows the call chain into the dispatchers of asked agents, and leaves parallel calls alone, as a flag would not.
const insideAgentHook = new AsyncLocalStorage<true>();

export class HookDispatcher {
  readonly #options: DispatcherOptions;
  #mcpTool?: McpToolDispatcher;
  #agent?: AgentDispatcher;

  constructor(options: DispatcherOptions) {
    this.#options = options;
    this.#mcpTool = options.mcpToolDispatcher;
    this.#agent = options.agentDispatcher;
  }

  /** One that was given to the constructor wins. Otherwise the latest does, so no run keeps an earlier one's tools. */
  setMcpToolDispatcher(dispatcher: McpToolDispatcher): void {
    this.#mcpTool = this.#options.mcpToolDispatcher ?? dispatcher;
  }

  /** One that was given to the constructor wins. */
  setAgentDispatcher(dispatcher: AgentDispatcher): void {
    this.#agent = this.#options.agentDispatcher ?? dispatcher;
  }

  hasMcpToolDispatcher(): boolean {
    return this.#mcpTool !== undefined;
  }

  hasAgentDispatcher(): boolean {
    return this.#agent !== undefined;
  }

  /**
   * Rejects only when `signal` fires: a hook's failure is part of the result.
   * `aliases` are other names of the tool that matchers know: `registry.get(name)?.aliases`.
   */
  async dispatch(payload: HookPayload, signal: AbortSignal, aliases: readonly string[] = []): Promise<DispatchResult> {
    const { hooks: all, checks = [] } = this.#options;
    const hooks = hooksFor(all, payload, aliases);
    const due = dueChecks(checks, all, payload, aliases);
    const run = async (hook: HookConfig): Promise<HookRun> => ({
      event: payload.event,
      subject: subjectOf(payload),
      hook: plainLine(labelOf(hook), 120),
      ...await this.#run(hook, payload, signal),
    });
    const [own, ofChecks] = await Promise.all([Promise.all(hooks.map(run)), due.length > 0 && run(hookOfChecks(due))]);
    const runs = ofChecks ? [...own, ...runOfEach(due, ofChecks)] : own;
    if (runs.length > 0) signal.throwIfAborted();
    const blocks = own.flatMap((run, index) => blockOf(run, hooks[index]) ?? []);
    return {
      contexts: runs.flatMap((run) => run.status === "context" ? [run.context] : []),
      block: blocks.length > 0 ? blocks.join("\n") : undefined,
      runs,
    };
  }

  async #run(
    hook: HookConfig,
    payload: HookPayload,
    signal: AbortSignal,
  ): Promise<HookOutcome & Pick<HookRun, "verdicts">> {
    if (hook.type === "agent" && insideAgentHook.getStore()) {
      return { status: "skipped", reason: "already inside an agent hook" };
    }
    if (hook.type === "agent" && !this.#agent) {
      // A hook that must approve the action cannot be left out.
      return {
        status: hook.onFailure === "block" ? "failed" : "skipped",
        reason: "no agent can be asked at this depth",
      };
    }
    const { sessionId, cwd } = this.#options;
    const event: HookEvent = Object.assign({ event: payload.event, id: crypto.randomUUID(), sessionId, cwd }, payload);
    try {
      const output = await withDeadline(hook.timeout, signal, (limited) => this.#handle(hook, event, limited));
      if (!output) return { status: "timed out" };
      return { ...outcomeOf(output, hook.type, event.event), verdicts: output.verdicts };
    } catch (error) {
      return { status: "failed", reason: messageOf(error) };
    }
  }

  async #handle(hook: HookConfig, event: HookEvent, signal: AbortSignal): Promise<HandlerOutput> {
    switch (hook.type) {
      case "command":
        return await runCommandHook(hook, event, this.#options, signal);
      case "http":
        return await runHttpHook(hook, event, signal);
      case "mcp_tool":
        return await runMcpToolHook(hook, event, this.#mcpTool, signal);
      case "prompt": {
        const ask = this.#options.promptDispatcher;
        if (!ask) throw new Error("there is no chat model to ask");
        return { text: await ask(promptAbout(hook.prompt, event), hook.model, signal) };
      }
      case "agent": {
        const prompt = promptAbout(hook.prompt, event);
        return { text: await insideAgentHook.run(true, () => this.#agent!(hook.agent, prompt, signal)) };
      }
    }
  }
}

/** Fires an event at several dispatchers side by side, as if their hooks stood in one file. */
export async function dispatchAll(
  dispatchers: HookDispatcher[],
  ...event: Parameters<HookDispatcher["dispatch"]>
): Promise<DispatchResult> {
  const results = await Promise.all(dispatchers.map((dispatcher) => dispatcher.dispatch(...event)));
  return {
    contexts: results.flatMap(({ contexts }) => contexts),
    block: results.flatMap(({ block }) => block ?? []).join("\n") || undefined,
    runs: results.flatMap(({ runs }) => runs),
  };
}

function labelOf(hook: HookConfig): string {
  switch (hook.type) {
    case "command":
      return hook.command;
    case "http":
      // The rest of a URL often holds a secret.
      return `http ${new URL(hook.url).host}`;
    case "mcp_tool":
      return mcpToolName(hook);
    case "prompt":
      return `prompt "${plainLine(hook.prompt, 40)}"`;
    case "agent":
      return `agent ${hook.agent}`;
  }
}

function blockOf(run: HookRun, hook: HookConfig): string | undefined {
  if (run.status === "blocked") return run.reason;
  if (isFault(run) && hook.onFailure === "block") return `a hook that must approve this gave no answer (${run.status})`;
}
