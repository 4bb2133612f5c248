// A conversation on the terminal: read a prompt, show the turn, repeat.
import type { Agent } from "../../agent/agent.ts";
import type { Conversation } from "../../agent/conversation.ts";
import { UserError } from "../../base/errors.ts";
import { didYouMean } from "../../base/suggest.ts";
import type { Mask } from "../../text/secrets.ts";
import type { Interrupts } from "../interrupts.ts";
import { EXIT, painter } from "../stdio.ts";
import { History } from "./history.ts";
import { keyboard } from "./keyboard.ts";
import { safeText, type View } from "./view.ts";

const HELP = `/new      start another conversation
/compact  replace older messages with a summary
/exit     leave; so does Ctrl-D, or Ctrl-C twice
Ctrl-C stops the turn. Up and Down go through earlier prompts. End a line with \\ to go on in the next.`;
const COMMANDS = ["/help", "/new", "/compact", "/exit"];

export interface ChatOptions {
  conversation: Conversation;
  start(): Conversation;
  open(conversation: Conversation, signal: AbortSignal): Promise<Agent>;
  view: View;
  interrupts: Interrupts;
  mask: Mask;
}

const paint = painter("stderr");

export async function chat(options: ChatOptions): Promise<number> {
  const { interrupts, view } = options;
  const history = new History(options.mask);
  keyboard.onInterrupt = () => interrupts.raise("SIGINT");
  try {
    await keyboard.holding(async () => {
      let conversation = options.conversation;
      while (await converse(conversation, history, options) === "/new") conversation = options.start();
    });
  } catch (error) {
    if (interrupts.exitCode === undefined) throw error;
    return interrupts.exitCode;
  } finally {
    view.endTurn();
  }
  return interrupts.terminating ? interrupts.exitCode! : EXIT.ok;
}

async function converse(conversation: Conversation, history: History, options: ChatOptions): Promise<"/new" | "/exit"> {
  const { interrupts, view } = options;
  const agent = await options.open(conversation, interrupts.begin());
  const lastAnswer = conversation.messages.findLast(({ role, content }) => role === "assistant" && content);
  if (lastAnswer) view.line(paint("dim", safeText(lastAnswer.content)));
  try {
    while (true) {
      const input = await readInput(history, options);
      if (input === "/new" || input === "/exit") return input;
      const signal = interrupts.begin();
      try {
        await respond(agent, input, view, signal);
      } catch (error) {
        if (!signal.aborted && !(error instanceof UserError)) throw error;
        view.show({ type: "error", message: signal.aborted ? "interrupted" : (error as UserError).message });
      }
      view.endTurn();
    }
  } finally {
    await agent.close(interrupts.beginFarewell());
    if (conversation.messages.length > 0) {
      view.line(paint("dim", `To go on: mm -resume ${conversation.id.slice(0, 8)}`));
    }
  }
}

async function respond(agent: Agent, input: string, view: View, signal: AbortSignal): Promise<void> {
  if (input === "/help") return view.line(HELP);
  if (input === "/compact") return void (await agent.compact(signal) || view.line("Nothing was compacted."));
  if (/^\/[a-z]+$/.test(input)) {
    throw new UserError(`there is no ${input}.${didYouMean(input, COMMANDS) || " See /help."}`);
  }
  await agent.answer({ text: input }, signal);
}

async function readInput(history: History, { interrupts, view }: ChatOptions): Promise<string> {
  let earlierLines = "";
  let warned = false;
  view.line("");
  while (true) {
    const line = await keyboard.prompt(earlierLines ? "… " : paint("bold", "> "), history.prompts, interrupts.begin());
    if (typeof line !== "string") {
      const wantsOut: boolean = line.key === "interrupt" && !earlierLines;
      if (line.key === "end" || (wantsOut && warned)) return "/exit";
      if (wantsOut) view.line(paint("dim", "Ctrl-C again leaves."));
      [earlierLines, warned] = ["", wantsOut];
    } else if (line.endsWith("\\")) {
      earlierLines += `${line.slice(0, -1)}\n`;
    } else if ((earlierLines + line).trim() !== "") {
      const input = (earlierLines + line).trim();
      history.add(input);
      return input;
    }
  }
}
