// A conversation on the terminal: read a prompt, show the turn, repeat.
import type { Agent } from "../../agent/agent.ts";
import type { ModelSettings } from "../../agent/chat/chat.ts";
import type { Conversation } from "../../agent/conversation.ts";
import { release } from "../../agent/conversation_claim.ts";
import type { ConversationStore } from "../../agent/conversation_store.ts";
import type { AgentEvent } from "../../agent/events.ts";
import { LONGEST_SECONDS } from "../../agent/tools/bash.ts";
import { UserError } from "../../base/errors.ts";
import type { Interrupts } from "../interrupts.ts";
import { EXIT, painter } from "../stdio.ts";
import { Changes } from "./changes.ts";
import { commandIn, COMMANDS, type Next } from "./commands.ts";
import { completion } from "./completion.ts";
import { History } from "./history.ts";
import { keyboard } from "./keyboard.ts";
import type { Entry } from "./line_editor.ts";
import { LiveView } from "./live_view.ts";
import { promptOf } from "./mentions.ts";
import { PromptInput } from "./prompt_input.ts";
import type { ViewOptions } from "./view.ts";

export interface ChatOptions extends ViewOptions {
  cwd: string;
  secrets: string[];
}

export interface Conversations {
  store: ConversationStore;
  /** With `settings` once there has been an agent, so that /model outlasts /new. */
  open(conversation: Conversation, signal: AbortSignal, settings?: ModelSettings): Promise<Agent>;
  interrupts: Interrupts;
}

const paint = painter("stderr");

export class Chat {
  readonly view: LiveView;
  readonly #changes: Changes;
  readonly #input: PromptInput;
  #settings?: ModelSettings;

  constructor(private readonly options: ChatOptions) {
    const { cwd, mask, secrets } = options;
    const commands = Object.entries(COMMANDS).map(([value, { description }]) => ({ value, label: value, description }));
    this.view = new LiveView(options, secrets);
    this.#changes = new Changes(cwd);
    this.#input = new PromptInput(new History(mask), completion(commands, cwd));
  }

  show(event: AgentEvent): void {
    if (event.type === "fileChange") this.#changes.record(event);
    this.view.show(event);
  }

  async run(first: Conversation, conversations: Conversations): Promise<number> {
    const { interrupts } = conversations;
    keyboard.onInterrupt = () => interrupts.raise("SIGINT");
    try {
      await keyboard.writing(this.#input, async () => {
        for (let next: Next = first; next && next !== "exit";) next = await this.#converse(next, conversations);
      });
    } catch (error) {
      if (interrupts.exitCode === undefined) throw error;
      return interrupts.exitCode;
    } finally {
      this.view.endTurn();
    }
    return interrupts.terminating ? interrupts.exitCode! : EXIT.ok;
  }

  async #converse(conversation: Conversation, { store, open, interrupts }: Conversations): Promise<Next> {
    const { view, options: { mask } } = this;
    const changes = this.#changes;
    view.beginTurn();
    const agent = await open(conversation, interrupts.begin(), this.#settings);
    try {
      changes.clear();
      view.recall(
        conversation.messages.findLast(({ role, content }) => role === "assistant" && content)?.content ?? "",
      );
      view.endTurn();
      while (true) {
        const entry = await this.#input.next(interrupts.begin());
        const signal = interrupts.begin();
        const command = commandIn(entry.line);
        const next = await this.#turn(
          entry,
          signal,
          () =>
            command
              ? command({ agent, conversation, store, changes, view, mask, signal })
              : this.#respond(agent, entry, signal),
        );
        if (next) return next;
      }
    } finally {
      this.#settings = agent.settings;
      await agent.close(interrupts.beginFarewell());
      release(conversation.id);
      if (conversation.messages.length > 0) {
        view.line(paint("dim", `To go on: mm -resume ${conversation.id.slice(0, 8)}`));
      }
    }
  }

  /** An interruption or a failure ends the turn alone, and loses nothing that was entered during it. */
  async #turn(entry: Entry, signal: AbortSignal, work: () => Next | Promise<Next>): Promise<Next> {
    const { view } = this;
    view.echo(entry.line);
    view.beginTurn();
    try {
      const next = await work();
      this.#input.retry(view.unread.splice(0));
      return next;
    } catch (error) {
      if (!signal.aborted && !(error instanceof UserError)) throw error;
      view.show({ type: "error", message: signal.aborted ? "interrupted" : (error as UserError).message });
      this.#input.giveBack(view.unread.splice(0));
    } finally {
      this.#changes.endTurn();
      view.endTurn();
    }
  }

  async #respond(agent: Agent, entry: Entry, signal: AbortSignal): Promise<void> {
    if (entry.line.startsWith("!")) {
      const command = entry.text.slice(1).trim();
      if (command === "") throw new UserError("put a command after the !, such as !git status");
      return agent.attach({ name: "bash", input: { command, timeout: LONGEST_SECONDS } }, signal);
    }
    const prompt = promptOf(entry, this.options.cwd);
    const count = prompt.pictures?.length;
    if (count) this.view.line(paint("dim", `  with ${count} ${count === 1 ? "picture" : "pictures"}`));
    this.#input.interject = (later) => this.#interject(agent, later);
    try {
      await agent.answer(prompt, signal);
    } finally {
      this.#input.interject = undefined;
      agent.takeUnread();
    }
  }

  #interject(agent: Agent, entry: Entry): boolean {
    if (entry.line.startsWith("!") || commandIn(entry.line)) return false;
    try {
      agent.interject(promptOf(entry, this.options.cwd));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return false; // It fails again, and says why, when its own turn comes.
    }
    this.view.unread.push(entry);
    return true;
  }
}
