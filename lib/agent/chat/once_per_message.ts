import type { Message } from "./chat.ts";

/** Every request goes over the whole history, and a message never changes once it is there. */
export function oncePerMessage<Result>(work: (message: Message) => Result): (message: Message) => Result {
  const results = new WeakMap<Message, Result>();
  return (message) => {
    if (!results.has(message)) results.set(message, work(message));
    return results.get(message)!;
  };
}
