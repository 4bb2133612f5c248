// One conversation in an editor: an agent, and its turns one after another.
import type * as acp from "@agentclientprotocol/sdk";
import { Agent, type AgentOptions } from "../agent/agent.ts";
import { ChatError } from "../agent/chat/chat_error.ts";
import { Conversation } from "../agent/conversation.ts";
import { ConversationStore } from "../agent/conversation_store.ts";
import type { AgentEvent, Emit } from "../agent/events.ts";
import { TooManyTurns } from "../agent/loop.ts";
import { maskingEvents, secretsOf } from "../agent/masking.ts";
import { messageOf, UserError } from "../base/errors.ts";
import { type Mask, masker } from "../text/secrets.ts";
import { approver } from "./approval.ts";
import { showHistory } from "./history.ts";
import { withEditorsServers } from "./mcp_servers.ts";
import { promptOf } from "./prompt.ts";
import { Thread } from "./thread.ts";

export type Setup = Pick<AgentOptions, "file" | "settings" | "cwd" | "depth">;

interface Request {
  client: acp.AgentContext;
  mcpServers: acp.McpServer[];
  savedId?: string;
}

interface Parts {
  agent: Agent;
  conversation: Conversation;
  thread: Thread;
  /** Masks an event and shows it in the thread. */
  show: Emit;
  mask: Mask;
  /** What happened before the editor knew of the session. */
  early: AgentEvent[];
}

export class EditorSession {
  #turn = new AbortController();
  #idle: Promise<unknown> = Promise.resolve();

  private constructor(readonly id: string, private readonly parts: Parts) {}

  /** Call `close` after. */
  static async open(
    setup: Setup,
    { client, mcpServers, savedId }: Request,
    signal: AbortSignal,
  ): Promise<EditorSession> {
    const { file, settings, cwd, depth } = setup;
    const secrets = secretsOf(file, settings.apiKey);
    const mask = masker(secrets);
    const early: AgentEvent[] = [];
    let emit: Emit = (event) => early.push(event);
    const warn = (message: string): void => emit({ type: "notice", message });

    const store = new ConversationStore(cwd, mask, warn);
    // An mm that a hook started must not become what -continue goes on with.
    const start = (): Conversation => depth === 0 ? store.start() : new Conversation();
    const conversation = savedId === undefined ? start() : await store.resume(savedId);
    // A conversation that another mm is in goes on in a copy, but the editor keeps to the id that it asked for.
    const id = savedId ?? conversation.id;
    const thread = new Thread(client, id, setup);
    const ask = approver(thread);
    const agent = await Agent.open({
      ...setup,
      file: withEditorsServers(file, mcpServers, cwd, warn),
      permissions: { allow: [file.allow ?? []], ask, askPerson: ask },
      conversation,
      emit: (event) => emit(event),
    }, signal);
    emit = maskingEvents(secrets, (event) => thread.show(event));
    return new EditorSession(id, { agent, conversation, thread, show: emit, mask, early });
  }

  showHistory(): Promise<void> {
    showHistory(this.parts.conversation.messages, this.parts.thread);
    return this.parts.thread.settle();
  }

  /** A prompt during a turn ends that turn first. */
  prompt(blocks: acp.ContentBlock[], signal: AbortSignal): Promise<acp.StopReason> {
    const ended = this.cancel();
    const turn = this.#turn = new AbortController();
    signal.addEventListener("abort", () => turn.abort());
    const stopped = ended.then(() => this.#answer(blocks, turn.signal));
    this.#idle = stopped.catch(() => {});
    return stopped;
  }

  /** Resolves once the turn has ended its processes. */
  async cancel(): Promise<void> {
    this.#turn.abort();
    await this.#idle;
  }

  async close(signal: AbortSignal): Promise<void> {
    await this.cancel();
    await this.parts.agent.close(signal);
  }

  async #answer(blocks: acp.ContentBlock[], signal: AbortSignal): Promise<acp.StopReason> {
    const { agent, conversation, thread, show, mask, early } = this.parts;
    const lastReply = (): unknown => conversation.messages.findLast(({ role }) => role === "assistant");
    const replyBefore = lastReply();
    early.splice(0).forEach(show);
    try {
      signal.throwIfAborted();
      const { cutOff } = await agent.answer(promptOf(blocks), signal);
      return cutOff ? "max_tokens" : "end_turn";
    } catch (error) {
      const message = messageOf(error);
      // This also releases the last word, which masking holds back.
      show({ type: "error", message });
      if (signal.aborted) return "cancelled";
      // To an editor, a refusal means that the prompt has left the conversation.
      const isWithdrawn = error instanceof ChatError && error.kind === "declined" && lastReply() === replyBefore;
      if (!isWithdrawn && !(error instanceof TooManyTurns)) throw new UserError(mask(message));
      show({ type: "notice", message });
      return isWithdrawn ? "refusal" : "max_turn_requests";
    } finally {
      await thread.settle();
    }
  }
}
