// Runs the agent: one prompt, or a conversation on the terminal.
import { Agent } from "../agent/agent.ts";
import { Conversation } from "../agent/conversation.ts";
import { ConversationStore } from "../agent/conversation_store.ts";
import { inheritedDepth } from "../agent/depth.ts";
import { type Emit, isPrinted } from "../agent/events.ts";
import { maskingEvents, secretsOf } from "../agent/masking.ts";
import { UserError } from "../base/errors.ts";
import { MAX_PROMPT_BYTES } from "../base/limits.ts";
import type { YamlFile } from "../config/yaml_file.ts";
import type { Permissions } from "../agent/tools/registry.ts";
import { jsonLine } from "../text/plain.ts";
import { masker } from "../text/secrets.ts";
import { canAskUser, chooseAgentFile, chooseModel } from "./agent_choice.ts";
import { type Args, usageError } from "./args.ts";
import { Interrupts } from "./interrupts.ts";
import { EXIT, readStdin, writeOut } from "./stdio.ts";
import { approver } from "./terminal/approval.ts";
import { safeText, View } from "./terminal/view.ts";

export async function run(args: Args, yaml?: YamlFile): Promise<number> {
  const depth = inheritedDepth();
  if (args.has("continue") && args.has("resume")) throw usageError("agent", "give -continue or -resume, not both.");
  if (args.rest) throw usageError("agent", "give the prompt with -p.");
  const file = await chooseAgentFile(args, yaml);
  const settings = await chooseModel(args, file);
  const prompt = await readPrompt(args);

  const cwd = Deno.cwd();
  const secrets = secretsOf(file, settings.apiKey);
  const mask = masker(secrets);
  const { displayHooks = false } = file;
  const chat = prompt === undefined
    ? new (await import("./terminal/chat.ts")).Chat({ displayHooks, mask, secrets, cwd })
    : undefined;
  const view = chat?.view ?? new View({ displayHooks, mask });
  const print = maskingEvents(secrets, (event) => writeOut(`${jsonLine(event)}\n`));
  const emit: Emit = (event) => {
    if (chat) return chat.show(event);
    if (args.has("json") && isPrinted(event)) print(event);
    if (!args.has("json") || event.type === "hold" || (event.type === "hook" && displayHooks)) view.show(event);
  };
  const store = new ConversationStore(cwd, mask, (message) => emit({ type: "notice", message }));
  let current: Agent | undefined;
  // "No, never send it to evil.example" names a host without wishing for it.
  const passOn = (words: string): void => current?.interject({ text: words, typed: "" });
  const askPerson = canAskUser() ? approver(view, passOn) : undefined;
  const ask = args.has("yes") ? (): Promise<boolean> => Promise.resolve(true) : askPerson;
  const permissions: Permissions = { allow: [file.allow ?? []], ask, askPerson };
  const open = async (conversation: Conversation, signal: AbortSignal, chosen = settings): Promise<Agent> =>
    current = await Agent.open({ file, settings: chosen, cwd, depth, permissions, conversation, emit }, signal);

  const conversation = await chooseConversation(args, store, depth);
  const interrupts = new Interrupts();
  if (prompt === undefined) return chat!.run(conversation, { store, open, interrupts });
  try {
    const signal = interrupts.begin();
    const agent = await open(conversation, signal);
    try {
      const { text: answer } = await agent.answer({ text: prompt }, signal);
      if (!args.has("json")) writeOut(`${Deno.stdout.isTerminal() ? safeText(answer) : answer}\n`);
    } finally {
      await agent.close(interrupts.beginFarewell());
    }
  } catch (error) {
    if (interrupts.exitCode === undefined) {
      throw error instanceof UserError ? new UserError(mask(error.message)) : error;
    }
    emit({ type: "error", message: "interrupted" });
  } finally {
    view.endTurn();
  }
  return interrupts.exitCode ?? EXIT.ok;
}

/** Undefined for a conversation on the terminal. */
async function readPrompt(args: Args): Promise<string | undefined> {
  const given = args.value("prompt");
  if (given === undefined && Deno.stdin.isTerminal()) {
    if (args.has("json")) throw usageError("agent", "-json needs a prompt: add -p.");
    if (!canAskUser()) throw usageError("agent", "a conversation needs standard error on the terminal; or use -p.");
    return undefined;
  }
  const prompt = given === undefined || given === "-" ? await readStdin(MAX_PROMPT_BYTES) : given;
  if (prompt.trim() === "") throw new UserError('the prompt is empty; give one with -p "…" or on standard input');
  return prompt;
}

function chooseConversation(args: Args, store: ConversationStore, depth: number): Conversation | Promise<Conversation> {
  if (args.has("continue")) return store.resumeLatest();
  if (args.has("resume")) return store.resume(args.value("resume")!);
  // An mm that a hook started must not become what -continue goes on with.
  return depth === 0 ? store.start() : new Conversation();
}
