// The slash commands.
import type { Agent } from "../../agent/agent.ts";
import { listModels } from "../../agent/chat/model_list.ts";
import type { Conversation } from "../../agent/conversation.ts";
import type { ConversationStore } from "../../agent/conversation_store.ts";
import { UserError } from "../../base/errors.ts";
import { didYouMean } from "../../base/suggest.ts";
import { plainLine } from "../../text/plain.ts";
import type { Mask } from "../../text/secrets.ts";
import { painter } from "../stdio.ts";
import type { Changes } from "./changes.ts";
import { pick } from "./dialogs.ts";
import { paintDiff, type View } from "./view.ts";

export interface CommandContext {
  agent: Agent;
  conversation: Conversation;
  store: ConversationStore;
  changes: Changes;
  view: View;
  mask: Mask;
  signal: AbortSignal;
}

/** Another conversation to go to, the end, or nothing where this one goes on. */
export type Next = Conversation | "exit" | void;

interface Command {
  description: string;
  /** What may follow the name. Any other command with words after it is a prompt, such as "/new is a folder". */
  operand?: string;
  run(context: CommandContext, operand?: string): Next | Promise<Next>;
}

const MOST_LISTED = 200;
const NO_CHANGES = "No file was changed with write_file or edit_file in this conversation, or all is undone.";
const KEYS = `@path     attach a file, a folder's listing or a picture; Tab completes it
!command  run it yourself; the model sees the output with your next prompt
Ctrl-C stops the turn. What you enter during a turn reaches the model at its next step.
Up and Down go through earlier prompts. End a line with \\ to go on in the next.`;

export const COMMANDS: Record<string, Command> = {
  "/help": { description: "list keys and commands", run: ({ view }) => view.line(help()) },
  "/new": { description: "start another conversation", run: ({ store }) => store.start() },
  "/resume": { description: "go on with an earlier conversation", operand: "ID", run: resume },
  "/model": { description: "change to another model of this server", operand: "NAME", run: changeModel },
  "/diff": { description: "show the last turn's file changes", run: showDiff },
  "/undo": { description: "take those changes back", run: undo },
  "/compact": {
    description: "replace older messages with a summary",
    run: async ({ agent, view, signal }) => void (await agent.compact(signal) || view.line("Nothing was compacted.")),
  },
  "/exit": { description: "leave; so does Ctrl-D, or Ctrl-C twice", run: () => "exit" },
};

/** Undefined for a text that is no command. A mistyped one gives a command that says so. */
export function commandIn(text: string): ((context: CommandContext) => Next | Promise<Next>) | undefined {
  const [, name, operand] = text.match(/^(\/[a-z]+)(?: +(\S+))?$/) ?? [];
  if (!name || (operand && !COMMANDS[name]?.operand)) return undefined;
  return (context) => {
    if (COMMANDS[name]) return COMMANDS[name].run(context, operand);
    throw new UserError(`there is no ${name}.${didYouMean(name, Object.keys(COMMANDS)) || " See /help."}`);
  };
}

function help(): string {
  const lines = Object.entries(COMMANDS)
    .map(([name, { description, operand }]) =>
      name.padEnd(10) + description + (operand ? `; or ${name} ${operand}` : "")
    );
  return [...lines, KEYS].join("\n");
}

async function resume({ conversation, store, view, signal }: CommandContext, id?: string): Promise<Next> {
  if (id !== undefined) return conversation.id.startsWith(id) ? view.line("That is this one.") : store.resume(id);
  const items = store.list(MOST_LISTED).filter(({ id }) => id !== conversation.id).map(({ id, changed, title }) => ({
    value: id,
    label: title || id,
    description: `${changed.toLocaleString("sv", { dateStyle: "short", timeStyle: "short" })} ${id.slice(0, 8)}`,
  }));
  if (items.length === 0) return view.line("There is no other saved conversation in this folder.");
  const picked = await view.whileAsking(() => pick("Resume", items, signal));
  if (picked) return store.resume(picked);
}

async function changeModel({ agent, view, signal }: CommandContext, name?: string): Promise<void> {
  const { settings } = agent;
  if (name === undefined) {
    view.line(`The model is ${plainLine(settings.model, 200)}.`);
    const items = (await listModels(settings, signal)).map((value) => ({ value, label: plainLine(value, 200) }));
    name = await view.whileAsking(() => pick("Change to", items, signal));
  }
  if (name === undefined) return;
  agent.useModel({ ...settings, model: name });
  view.line(`The model is now ${plainLine(name, 200)}.`);
}

async function showDiff({ changes, view, mask }: CommandContext): Promise<void> {
  view.line((await changes.diffs()).map((diff) => paintDiff(mask(diff))).join("\n") || NO_CHANGES);
}

function undo({ agent, changes, view }: CommandContext): void {
  const results = changes.undo();
  if (results.length === 0) return view.line(NO_CHANGES);
  for (const { path, outcome, reason } of results) {
    const line = plainLine(reason ? `left ${path} as it is: ${reason}` : `${outcome} ${path}`, 2000);
    view.line(reason ? painter("stderr")("yellow", line) : line);
  }
  const paths = results.filter(({ outcome }) => outcome !== "left").map(({ path }) => path);
  if (paths.length > 0) agent.tell(`The user undid your last turn's changes to these files: ${JSON.stringify(paths)}`);
}
