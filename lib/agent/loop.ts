// The agent's loop: ask the model, run the tools that it calls, and repeat until it answers.
import { UserError } from "../base/errors.ts";
import { attach } from "./attachments.ts";
import type { Answer, Completion, Prompt } from "./chat/chat.ts";
import { ChatError } from "./chat/chat_error.ts";
import { CALL_AS_TEXT } from "./chat/model.ts";
import { compact } from "./compaction.ts";
import { withContexts } from "./hook_context.ts";
import type { Session } from "./session.ts";
import { runToolCalls } from "./tool_calls.ts";

/** A stop hook that is never content must not keep the model working for ever. */
const MAX_STOP_BLOCKS = 3;
const MAX_COMPACTIONS_A_REPLY = 3;

export class TooManyTurns extends UserError {}

/** However this ends, the conversation can go on afterwards. */
export async function answerPrompt(session: Session, prompt: Prompt, signal: AbortSignal): Promise<Answer> {
  const { conversation, emit, fire, heldContexts, interjections, maxTurns } = session;
  const refusal = await takePrompt(session, prompt, signal);
  if (refusal !== undefined) throw new UserError(refusal);
  session.request = conversation.messages.at(-1);

  for (let turn = 1, stopBlocks = 0; turn <= maxTurns; turn++) {
    await takeInterjections(session, signal);
    const { message: { content, calls }, cutOff } = await nextReply(session, signal);
    if (calls.length > 0) {
      await runToolCalls(session, calls, signal);
      continue;
    }
    if (interjections.length > 0 && turn < maxTurns) continue;
    const answer = content.trim();
    const stop = await fire({ event: "stop", answer }, signal);
    if (stop.block !== undefined && stopBlocks++ < MAX_STOP_BLOCKS && turn < maxTurns) {
      const objection = [`Do not stop yet: ${stop.block}`, ...stop.contexts];
      conversation.add({ role: "user", content: withContexts("", objection, conversation.id) });
      continue;
    }
    if (stop.block !== undefined) emit({ type: "notice", message: `a stop hook still objects: ${stop.block}` });
    heldContexts.push(...stop.contexts);
    emit({ type: "answer", text: answer, cutOff: cutOff || undefined });
    return { text: answer, cutOff };
  }
  throw new TooManyTurns(
    `no answer after ${maxTurns} turns. Ask the agent to go on, or raise maxTurns in the agent file`,
  );
}

/** Adds the prompt to the conversation, or gives the reason why not. */
async function takePrompt(session: Session, prompt: Prompt, signal: AbortSignal): Promise<string | undefined> {
  const { conversation, fire, heldAttachments, heldContexts } = session;
  const { text, pictures, attachments = [] } = prompt;
  await session.noteTyped(prompt.typed ?? text);
  const { block, contexts } = await fire({ event: "userPrompt", prompt: text }, signal);
  if (block !== undefined) return `a hook blocked this prompt: ${block}`;
  for (const attachment of attachments) await attach(session, attachment, signal);
  const whole = [text, ...heldAttachments.splice(0)].join("\n\n");
  const content = withContexts(whole, [...heldContexts.splice(0), ...contexts], conversation.id);
  conversation.add(pictures?.length ? { role: "user", content, pictures } : { role: "user", content });
}

async function takeInterjections(session: Session, signal: AbortSignal): Promise<void> {
  const { interjections, emit } = session;
  // One leaves the queue only once it is dealt with, so that an interruption loses none.
  for (; interjections.length > 0; interjections.shift()) {
    const [prompt] = interjections;
    const refusal = await takePrompt(session, prompt, signal);
    emit(refusal ? { type: "notice", message: refusal } : { type: "interjection", text: prompt.text });
  }
}

async function nextReply(session: Session, signal: AbortSignal): Promise<Completion> {
  const { conversation, emit, gauge } = session;
  const notice = (message: string): void => emit({ type: "notice", message });
  if (gauge.isNearlyFull(conversation.messages)) await compact(session, signal);

  const { message, usage, cutOff } = await completeWithinContext(session, signal);
  if (usage && gauge.noticesDropping(usage, conversation.messages)) {
    notice(
      `the server read only ${usage.inputTokens} tokens, so it seems to drop older messages. ` +
        "Raise its context (for Ollama, OLLAMA_CONTEXT_LENGTH) and set contextWindow to match",
    );
  }
  conversation.add(message);
  if (usage) {
    gauge.record(usage, conversation.messages);
    emit({ type: "usage", ...usage });
  }
  if (cutOff) notice("the reply was cut off at the model's token limit");
  if (message.calls.length === 0 && CALL_AS_TEXT.test(`${message.content}\n${message.reasoning?.text ?? ""}`)) {
    notice(
      "the model wrote a tool call as text, which mm never runs. Check that the server supports tools for this model",
    );
  }
  return { message, cutOff };
}

async function completeWithinContext(session: Session, signal: AbortSignal): Promise<Completion> {
  const { model, system, conversation, gauge, emit } = session;
  const tools = await session.offeredTools(signal);
  for (let compactions = 0;; compactions++) {
    try {
      return await model.complete({ system, messages: conversation.messages, tools }, signal, emit);
    } catch (error) {
      if (error instanceof ChatError && error.kind === "declined") conversation.withdrawPrompt();
      if (!(error instanceof ChatError) || error.kind !== "overflow") throw error;
      gauge.window = error.contextWindow ?? gauge.window;
      if (compactions < MAX_COMPACTIONS_A_REPLY && await compact(session, signal, { overflowed: true })) continue;
      throw new UserError(
        `${error.message}\nShorten the prompt, offer fewer tools, or give the server a larger context.`,
      );
    }
  }
}
