// Shows a saved conversation in a thread, as it looked while it ran.
import type { Message, UserMessage } from "../agent/chat/chat.ts";
import { splitAtAttachments, splitAtContext } from "../agent/hook_context.ts";
import type { Thread } from "./thread.ts";

export function showHistory(messages: readonly Message[], thread: Thread): void {
  for (const message of messages) {
    if (message.role === "assistant") {
      if (message.reasoning?.text.trim()) thread.show({ type: "reasoning", text: message.reasoning.text });
      if (message.content) thread.show({ type: "text", text: message.content });
      for (const { id, name, input } of message.calls) thread.show({ type: "toolCall", id, name, input });
      continue;
    }
    const [output, context] = splitAtContext(message.content);
    if (message.role === "user") showPrompt(message, thread);
    else thread.show({ type: "toolResult", id: message.callId, name: "", output, isError: message.isError });
    for (const warning of context.match(/^WARNING.*/gm) ?? []) thread.warn(warning);
  }
}

function showPrompt({ content, pictures = [] }: UserMessage, thread: Thread): void {
  const sessionUpdate = "user_message_chunk";
  const text = splitAtAttachments(content)[0].trimEnd();
  if (text) thread.send({ sessionUpdate, content: { type: "text", text } });
  for (const { mediaType: mimeType, data } of pictures) {
    thread.send({ sessionUpdate, content: { type: "image", mimeType, data } });
  }
}
