// The guard in mm's own agent: one for a conversation and all the agents that it asks.
import type { Result, Step } from "../../hooks/check.ts";
import { messageOf } from "../base/errors.ts";
import type { JsonObject } from "../base/json.ts";
import { Guard } from "../guard/guard.ts";
import { FileJournal, type Journal, MirroredJournal } from "../guard/journal.ts";
import { plainLine } from "../text/plain.ts";
import type { ToolCall } from "./chat/chat.ts";
import type { Conversation } from "./conversation.ts";
import type { HookRun } from "./dispatch/events.ts";
import type { Emit } from "./events.ts";
import { injectionResult } from "./injection_result.ts";
import type { Session } from "./session.ts";
import type { Permissions } from "./tools/registry.ts";
import { isChecked } from "./tools/traits.ts";

const ARGUMENT_LENGTH = 2000;
const SOURCE_ARGUMENTS = new Map([["read_file", "path"], ["read_skill", "file"]]);

/** With neither field, the call was not held. */
export interface Passage {
  approved?: true;
  refusal?: string;
}

export class AgentGuard {
  readonly #guard: Guard;

  constructor(
    conversation: Conversation,
    private readonly cwd: string,
    private readonly askPerson: Permissions["askPerson"],
    emit: Emit,
  ) {
    const onFault = (error: unknown): void => {
      const message = `the guard cannot save its notes, so -continue will not have them: ${messageOf(error)}`;
      emit({ type: "notice", message });
    };
    this.#guard = new Guard(journalOf(conversation, onFault));
  }

  typed(prompt: string): Promise<void> {
    return this.#guard.typed(prompt);
  }

  read(step: Step, injection: Result | undefined): Promise<void> {
    return this.#guard.read(step, injection, this.cwd);
  }

  /** `runs` are those of the hooks that came after the call. */
  async readResult(
    { file }: Session,
    { name, input }: ToolCall,
    { output, runs }: { output: string; runs: HookRun[] },
    signal: AbortSignal,
  ): Promise<void> {
    // A skill's SKILL.md was read at the start, but not its other files.
    if (!isChecked(name) && !input.file) return;
    const target = textOf(input[SOURCE_ARGUMENTS.get(name) ?? "url"]);
    const step: Step = { kind: "other", tool: name, target, command: textOf(input.command), text: output };
    await this.read(step, await injectionResult(file, step, runs, signal));
  }

  async before({ registry, emit }: Session, { id, name, input }: ToolCall, signal: AbortSignal): Promise<Passage> {
    const tool = registry.get(name);
    // By its long name, an MCP tool cannot pass for one of an agent's own.
    const hold = tool && await this.#guard.holdFor({ tool: tool.aliases?.[0] ?? name, input, cwd: this.cwd });
    if (!hold) return {};
    const { reason, findingId } = hold;
    emit({ type: "hold", id, name, reason, findingId });
    if (!this.askPerson) {
      const message = `refused: there is no terminal to ask on. To let it run, add -continue -p "${hold.passPhrase}"`;
      emit({ type: "notice", message });
    }
    const request = { id, tool: name, action: actionOf(name, input), askEachTime: true } as const;
    if (!await this.askPerson?.(request, signal)) return { refusal: hold.forModel };
    this.#guard.approve(hold);
    return { approved: true };
  }
}

/** A copy of a conversation has read all that the original had. */
function journalOf({ id, messages, copiedFrom }: Conversation, onFault: (error: unknown) => void): Journal {
  const open = (id: string): MirroredJournal => new MirroredJournal(new FileJournal(`mm-${id}`), onFault);
  const journal = open(id);
  if (copiedFrom) {
    const original = open(copiedFrom);
    original.load();
    for (const volume of ["user", "read"] as const) journal.add(volume, original.notes(volume));
  } else if (messages.length > 0) {
    journal.load();
  }
  return journal;
}

function actionOf(name: string, input: JsonObject): string {
  if (name === "bash" && typeof input.command === "string") return `run: ${input.command}`;
  // A file's new content is shown as a diff by the tool's own question.
  const shown = JSON.stringify(input);
  return `call ${name} with ${/^(?:write|edit)_file$/.test(name) ? plainLine(shown, ARGUMENT_LENGTH) : shown}`;
}

function textOf(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}
