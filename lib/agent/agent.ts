// Puts an agent together from its file: model, tools, hooks, skills, and the agents that it can ask.
import { UserError } from "../base/errors.ts";
import { MAX_AGENT_DEPTH } from "../base/limits.ts";
import type { AgentFile } from "../config/agent_file.ts";
import { HookDispatcher } from "./dispatch/dispatcher.ts";
import type { AgentDispatcher } from "./dispatch/handler.ts";
import { type Permissions, ToolRegistry } from "./tools/registry.ts";
import type { ModelSettings } from "./chat/chat.ts";
import { ChatModel } from "./chat/model.ts";
import { compact } from "./compaction.ts";
import { ContextGauge } from "./context_gauge.ts";
import { Conversation } from "./conversation.ts";
import { DEFAULT_HOOKS } from "./default_hooks.ts";
import { depthEnvironment } from "./depth.ts";
import { type Emit, EVENTS_VERSION } from "./events.ts";
import { answerPrompt } from "./loop.ts";
import { modelSettings } from "./model_settings.ts";
import type { Session } from "./session.ts";
import { loadSkills } from "./skills.ts";
import { systemText } from "./system_text.ts";

const DEFAULT_MAX_TURNS = 100;

export interface AgentOptions {
  file: AgentFile;
  settings: ModelSettings;
  cwd: string;
  /** How many agents stand above this one. */
  depth: number;
  permissions: Permissions;
  conversation: Conversation;
  emit: Emit;
  /** In place of the one made from the file. Handlers given to its constructor win over the agent's own. */
  dispatcher?: HookDispatcher;
}

export class Agent {
  private constructor(private readonly session: Session) {}

  /** Starts the MCP servers and runs the `sessionStart` hooks. Call `close` after. */
  static async open(options: AgentOptions, signal: AbortSignal): Promise<Agent> {
    const { conversation, emit, settings } = options;
    const resumed = conversation.messages.length > 0;
    emit({ type: "session", version: EVENTS_VERSION, id: conversation.id, model: settings.model, resumed });
    const session = await openSession(options, signal);
    try {
      session.heldContexts.push(...(await session.fire({ event: "sessionStart", resumed }, signal)).contexts);
      return new Agent(session);
    } catch (error) {
      await session.registry.close();
      throw error;
    }
  }

  answer(prompt: string, signal: AbortSignal): Promise<string> {
    return answerPrompt(this.session, prompt, signal);
  }

  compact(signal: AbortSignal): Promise<boolean> {
    return compact(this.session, signal);
  }

  /** `signal` cuts the `sessionEnd` hooks short. The agent's processes end either way. */
  async close(signal: AbortSignal): Promise<void> {
    try {
      if (!signal.aborted) await this.session.fire({ event: "sessionEnd" }, signal);
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      await this.session.registry.close();
    }
  }
}

async function openSession(options: AgentOptions, signal: AbortSignal): Promise<Session> {
  const { file, settings, cwd, depth, permissions, conversation, emit } = options;
  const warn = (message: string): void => emit({ type: "notice", message });
  const place = { cwd, configDir: file.dir, env: depthEnvironment(depth) };
  const model = new ChatModel(settings);
  const ask: AgentDispatcher | undefined = depth < MAX_AGENT_DEPTH ? askAgent.bind(null, options) : undefined;
  const agents = ask && { list: [...file.agents].map(([name, { description }]) => ({ name, description })), ask };
  const skills = await loadSkills(file, cwd, warn);

  const { tools, mcpServers } = file;
  const registry = await ToolRegistry.open({ ...place, tools, mcpServers, permissions, skills, agents }, signal);
  for (const { name, error } of registry.servers) if (error) warn(`MCP server ${name} is left out: ${error}`);

  const dispatcher = options.dispatcher ?? new HookDispatcher({
    ...place,
    hooks: file.hooks ?? DEFAULT_HOOKS,
    sessionId: conversation.id,
    promptDispatcher: (prompt, name, signal) =>
      (name ? new ChatModel({ ...settings, model: name }) : model).answer("", prompt, signal),
  });
  // These two need the live registry and the agent runner, which exist only now.
  dispatcher.setMcpToolDispatcher((name, input, signal) => registry.callFromHook(name, input, signal));
  if (ask) dispatcher.setAgentDispatcher(ask);

  const offered = registry.get("read_skill") ? skills : [];
  const system = await systemText({ system: file.system, cwd, skills: offered, conversationId: conversation.id, warn });
  return {
    model,
    system,
    registry,
    conversation,
    gauge: new ContextGauge(settings.contextWindow, system.length + JSON.stringify(registry.tools).length),
    maxTurns: file.maxTurns ?? DEFAULT_MAX_TURNS,
    heldContexts: [],
    emit,
    async fire(payload, signal) {
      const aliases = "tool" in payload ? registry.get(payload.tool.name)?.aliases : undefined;
      const result = await dispatcher.dispatch(payload, signal, aliases);
      for (const run of result.runs) emit({ type: "hook", ...run });
      return result;
    },
  };
}

/** The asked agent has its own file, hooks and conversation, and lives for one answer. */
async function askAgent(asker: AgentOptions, name: string, prompt: string, signal: AbortSignal): Promise<string> {
  const file = asker.file.agents.get(name)?.file;
  if (!file) throw new UserError(`the agent file lists no agent named ${name}`);
  const { allow, ask } = asker.permissions;
  const agent = await Agent.open({
    file,
    settings: modelSettings(file, {}, asker.settings),
    cwd: asker.cwd,
    depth: asker.depth + 1,
    // Its own rules can only narrow the asker's.
    permissions: { allow: file.allow ? [...allow, file.allow] : allow, ask },
    conversation: new Conversation(),
    emit: (event) => asker.emit({ ...event, agent: event.agent ? `${name}/${event.agent}` : name }),
  }, signal);
  try {
    return await agent.answer(prompt, signal);
  } finally {
    await agent.close(signal);
  }
}
