// Puts an agent together from its file: model, tools, hooks, skills, and the agents that it can ask.
import { UserError } from "../base/errors.ts";
import { MAX_AGENT_DEPTH } from "../base/limits.ts";
import type { AgentFile } from "../config/agent_file.ts";
import { BUILTIN_TOOLS } from "../config/tool_config.ts";
import { countMasks } from "../text/secrets.ts";
import { dispatchAll, HookDispatcher } from "./dispatch/dispatcher.ts";
import type { HookPayload } from "./dispatch/events.ts";
import { idleMatchers } from "./dispatch/matching.ts";
import type { AskedAgents } from "./tools/ask_agent.ts";
import { type Permissions, ToolRegistry } from "./tools/registry.ts";
import { attach } from "./attachments.ts";
import { type Answer, type Attachment, markedIfCutOff, type ModelSettings, type Prompt } from "./chat/chat.ts";
import { ChatModel } from "./chat/model.ts";
import { Briefing } from "./briefing.ts";
import { compact } from "./compaction.ts";
import { ContextGauge } from "./context_gauge.ts";
import { Conversation } from "./conversation.ts";
import { depthEnvironment } from "./depth.ts";
import { type Emit, EVENTS_VERSION } from "./events.ts";
import { AgentGuard } from "./guarding.ts";
import { answerPrompt } from "./loop.ts";
import { modelSettings } from "./model_settings.ts";
import { type Safeguards, safeguardsOf } from "./safeguards.ts";
import type { Session } from "./session.ts";
import { loadSkills } from "./skills.ts";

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
  /** For an asked agent. */
  inherited?: Inherited;
}

interface Inherited {
  /** Those of the agents above, by their file. What they would block there, they block here. */
  hooks: Map<AgentFile, HookDispatcher>;
  safeguards: Safeguards;
  guard: AgentGuard | undefined;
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

  answer(prompt: Prompt, signal: AbortSignal): Promise<Answer> {
    return answerPrompt(this.session, prompt, signal);
  }

  /** For a turn that is under way: the model reads it at its next step. */
  interject(prompt: Prompt): void {
    this.session.interjections.push(prompt);
  }

  /** Takes back the interjections that a turn ended without reading. */
  takeUnread(): Prompt[] {
    return this.session.interjections.splice(0);
  }

  /** Between turns. The model reads it with the next prompt. */
  attach(attachment: Attachment, signal: AbortSignal): Promise<void> {
    return attach(this.session, attachment, signal);
  }

  /** A note in mm's own words, which the model reads with the next prompt. */
  tell(note: string): void {
    this.session.heldContexts.push(note);
  }

  get settings(): ModelSettings {
    return this.session.model.settings;
  }

  /** Between turns. Prompt hooks and asked agents follow. */
  useModel(settings: ModelSettings): void {
    this.session.model = new ChatModel(settings);
    this.session.gauge.window = settings.contextWindow;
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
  const safeguards = options.inherited?.safeguards ?? safeguardsOf(file, settings, cwd);
  const { knownUrls, controlFiles, withoutKeys } = safeguards;
  const guard = guardOf(options);
  const ask = (name: string, prompt: string, signal: AbortSignal): Promise<Answer> =>
    askAgent(
      { ...options, settings: session.model.settings },
      { hooks: new Map(options.inherited?.hooks).set(file, dispatcher), safeguards, guard },
      name,
      prompt,
      signal,
    );
  const mayAsk = depth < MAX_AGENT_DEPTH;
  const agents: AskedAgents = {
    list: mayAsk ? [...file.agents].map(([name, { description }]) => ({ name, description })) : [],
    ask: (name, prompt, signal) => ask(name, prompt, signal).then(markedIfCutOff),
  };
  const skills = await loadSkills(file, cwd, warn);

  const { tools, mcpServers, hooks = {}, checks } = file;
  const env = { ...place.env, ...withoutKeys };
  const registry = await ToolRegistry.open({
    ...place,
    env,
    tools,
    mcpServers,
    warn,
    onOutput: (id, text) => emit({ type: "toolOutput", id, text }),
    permissions,
    skills,
    agents,
    knownUrls,
    controlFiles,
  }, signal);
  for (const { name, error } of registry.servers) if (error) warn(`MCP server ${name} is left out: ${error}`);
  idleMatchers(hooks, [...BUILTIN_TOOLS, ...registry.names()], [...file.agents.keys()]).forEach(warn);

  const dispatcher: HookDispatcher = options.dispatcher ?? new HookDispatcher({
    ...place,
    hooks,
    checks,
    sessionId: conversation.id,
    promptDispatcher: (prompt, name, signal) =>
      (name ? new ChatModel({ ...session.model.settings, model: name }) : session.model).answer("", prompt, signal)
        .then(whole),
  });
  // These two need the live registry and the agent runner, which exist only now.
  dispatcher.setMcpToolDispatcher((name, input, signal) => registry.callFromHook(name, input, signal));
  if (mayAsk) dispatcher.setAgentDispatcher((name, prompt, signal) => ask(name, prompt, signal).then(whole));

  const onRead = guard?.read.bind(guard);
  const briefing = new Briefing({ file, cwd, registry, skills, conversationId: conversation.id, warn, onRead });
  const system = await briefing.system(signal).catch((error) => registry.close().then(() => Promise.reject(error)));
  knownUrls.noteUserText(file.system ?? "");
  knownUrls.noteRead(system);
  knownUrls.noteEarlier(conversation.messages);
  const session: Session = {
    file,
    model: new ChatModel(settings),
    system,
    registry,
    offeredTools: (signal) => briefing.tools(signal),
    conversation,
    gauge: new ContextGauge(settings.contextWindow, system.length + JSON.stringify(registry.tools).length),
    knownUrls,
    guard,
    holdsMasks: countMasks(conversation.messages) > 0,
    maxTurns: file.maxTurns ?? DEFAULT_MAX_TURNS,
    heldContexts: [],
    heldAttachments: [],
    interjections: [],
    async noteTyped(text) {
      if (options.inherited) return;
      knownUrls.noteUserText(text);
      await guard?.typed(text);
    },
    emit,
    async fire(payload, signal) {
      const aliases = "tool" in payload ? registry.get(payload.tool.name)?.aliases : undefined;
      const result = await dispatchAll([dispatcher, ...hooksAbove(options, payload)], payload, signal, aliases);
      for (const run of result.runs) emit({ type: "hook", ...run });
      return result;
    },
  };
  return session;
}

/** The first agent's file decides for all. */
function guardOf({ inherited, file, conversation, cwd, permissions, emit }: AgentOptions): AgentGuard | undefined {
  if (inherited) return inherited.guard;
  return file.guard === false ? undefined : new AgentGuard(conversation, cwd, permissions.askPerson, emit);
}

/** Hooks before a call pass down. An agent that asks itself has them already. */
function hooksAbove({ file, inherited }: AgentOptions, { event }: HookPayload): HookDispatcher[] {
  if (event !== "preToolCall" && event !== "preAsk") return [];
  return [...inherited?.hooks ?? []].filter(([asker]) => asker !== file).map(([, dispatcher]) => dispatcher);
}

/** A hook's answer that stops early may have been about to block, so it counts as a failure. */
function whole({ text, cutOff }: Answer): string {
  if (cutOff) throw new UserError("the answer was cut off at the model's token limit");
  return text;
}

/** The asked agent has its own file, hooks and conversation, and lives for one answer. */
async function askAgent(
  asker: AgentOptions,
  inherited: Inherited,
  name: string,
  prompt: string,
  signal: AbortSignal,
): Promise<Answer> {
  const file = asker.file.agents.get(name)?.file;
  if (!file) throw new UserError(`the agent file lists no agent named ${name}`);
  const { allow, askersTools = [] } = asker.permissions;
  const agent = await Agent.open({
    file,
    settings: modelSettings(file, {}, asker.settings),
    cwd: asker.cwd,
    depth: asker.depth + 1,
    // Its own rules can only narrow the asker's.
    permissions: {
      ...asker.permissions,
      allow: file.allow ? [...allow, file.allow] : allow,
      askersTools: asker.file.tools ? [...askersTools, asker.file.tools] : askersTools,
    },
    inherited,
    conversation: new Conversation(),
    emit: (event) => asker.emit({ ...event, agent: event.agent ? `${name}/${event.agent}` : name }),
  }, signal);
  try {
    return await agent.answer({ text: prompt }, signal);
  } finally {
    await agent.close(signal);
  }
}
