// Files and command output that the person adds to a prompt. They are text that the session read, never the person's words.
import { plainLine } from "../text/plain.ts";
import type { Attachment } from "./chat/chat.ts";
import { markedAsAttached } from "./hook_context.ts";
import type { Session } from "./session.ts";
import { runBetweenHooks } from "./tool_calls.ts";

/** Puts it through the hooks, the checks and the guard, and holds it for the next message of the person's. */
export async function attach(session: Session, attachment: Attachment, signal: AbortSignal): Promise<void> {
  const { conversation, registry, heldAttachments, heldContexts } = session;
  const { name, input, output: given } = attachment;
  const id = `attached_${crypto.randomUUID().slice(0, 8)}`;
  session.emit({ type: "toolCall", id, name, input, attached: true });
  const { output, contexts, refused } = await runBetweenHooks(
    session,
    { id, name, input },
    () =>
      given === undefined
        ? registry.callForPerson(id, name, input, signal)
        : Promise.resolve({ output: given, isError: false }),
    signal,
  );
  if (refused) return;
  const source = plainLine(`${name} ${input.command ?? input.path ?? input.url ?? ""}`, 2000);
  heldAttachments.push(markedAsAttached(source, output, conversation.id));
  heldContexts.push(...contexts);
}
