// Draws the loop's events in an editor's thread, as session updates.
import * as acp from "@agentclientprotocol/sdk";
import type { AgentOptions } from "../agent/agent.ts";
import { describeRun, isFault } from "../agent/dispatch/events.ts";
import type { AgentEvent } from "../agent/events.ts";
import { formatDuration } from "../config/duration.ts";
import { codeBlock, described, diffOf, evidenceOf, holdText, textContent } from "./content.ts";

export interface OpenCall {
  /** The model's id, which need not be unique. */
  id: string;
  toolCallId: string;
  title: string;
  /** Why the guard holds it, until the person has been asked. */
  hold?: string;
  diff?: acp.ToolCallContent;
}

type CallEvent = Extract<AgentEvent, { id: string; type: "hold" | "fileChange" | "toolResult" }>;

export class Thread {
  readonly #open: OpenCall[] = [];
  readonly #usedIds = new Set<string>();
  #sent: Promise<void> = Promise.resolve();

  constructor(
    private readonly client: acp.AgentContext,
    private readonly sessionId: string,
    private readonly setup: Pick<AgentOptions, "file" | "settings" | "cwd">,
  ) {}

  show(event: AgentEvent): void {
    const { agent } = event;
    const from = agent ? `[${agent}] ` : "";
    switch (event.type) {
      case "text":
      case "reasoning": {
        // An asked agent's words come as the result of the call that asked it.
        const sessionUpdate = event.type === "text" ? "agent_message_chunk" : "agent_thought_chunk";
        return agent ? undefined : this.send({ sessionUpdate, content: { type: "text", text: event.text } });
      }
      case "usage": {
        const [used, size] = [event.inputTokens + event.outputTokens, this.setup.settings.contextWindow];
        return agent ? undefined : this.send({ sessionUpdate: "usage_update", used, size });
      }
      case "toolCall": {
        const toolCallId = this.#usedIds.has(event.id) ? `${event.id}-${this.#usedIds.size}` : event.id;
        const call = described(from, event.name, event.input, this.setup.cwd);
        this.#usedIds.add(toolCallId);
        this.#open.push({ id: event.id, toolCallId, title: call.title });
        return this.send({ sessionUpdate: "tool_call", toolCallId, status: "in_progress", ...call });
      }
      case "hold":
      case "fileChange":
      case "toolResult":
        return this.#advance(event);
      case "hook":
        if (event.status === "context" && event.context.startsWith("WARNING")) {
          this.warn([from + event.context, ...evidenceOf(event)].join("\n"));
        }
        // A hook that did not do its job must not pass for one that found nothing.
        return this.setup.file.displayHooks || isFault(event) ? this.#note(from + describeRun(event)) : undefined;
      case "retry":
        return this.#note(`${from}${event.reason}; starting the reply over in ${formatDuration(event.waitMs)}`);
      case "compacted":
        return this.#note(`${from}compacted ${event.messagesBefore} messages to ${event.messagesAfter}`);
      case "notice":
        return this.#note(from + event.message);
    }
  }

  /** In the message itself, since editors fold a tool call's content away. */
  warn(text: string): void {
    this.#say(`**⚠ mm: warning**\n${codeBlock(text)}`);
  }

  /** An asked agent's calls stand inside the call that asked it, so the latest of an id is meant. */
  openCall(id: string | undefined): OpenCall | undefined {
    return this.#open.findLast((call) => call.id === id);
  }

  send(update: acp.SessionUpdate): void {
    const { sessionId } = this;
    // This fails only on a closed connection, which ends the session anyway.
    this.#sent = this.client.notify(acp.methods.client.session.update, { sessionId, update }).catch(() => {});
  }

  /** The id of the chosen option, if one was. */
  async ask(
    toolCall: acp.ToolCallUpdate,
    options: acp.PermissionOption[],
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const { outcome } = await this.client.request(
      acp.methods.client.session.requestPermission,
      { sessionId: this.sessionId, toolCall, options },
      { cancellationSignal: signal, stopWaitingOnCancel: true },
    );
    return outcome.outcome === "selected" ? outcome.optionId : undefined;
  }

  /** Ends the calls that an interruption left open, and waits until all has been sent. */
  settle(): Promise<void> {
    for (const { toolCallId } of this.#open.splice(0)) {
      this.send({ sessionUpdate: "tool_call_update", toolCallId, status: "failed" });
    }
    return this.#sent;
  }

  #advance(event: CallEvent): void {
    const call = this.openCall(event.id);
    if (!call) return;
    if (event.type === "fileChange") call.diff = diffOf(event);
    if (event.type === "hold") this.#say(`**⛔ mm: held**\n${codeBlock(call.hold = holdText(event))}`);
    if (event.type !== "toolResult") return;
    this.#open.splice(this.#open.indexOf(call), 1);
    this.send({
      sessionUpdate: "tool_call_update",
      toolCallId: call.toolCallId,
      status: event.isError ? "failed" : "completed",
      content: [call.diff ?? textContent(event.output)],
    });
  }

  #note(message: string): void {
    this.#say(codeBlock(`mm: ${message}`));
  }

  #say(markdown: string): void {
    this.send({ sessionUpdate: "agent_message_chunk", content: { type: "text", text: `\n\n${markdown}\n\n` } });
  }
}
