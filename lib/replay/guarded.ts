// Gives each replayed session a guard of its own. A held call counts as approved, and the session goes on.
import { type Guard, guardInMemory } from "../guard/guard.ts";
import type { Event } from "./replay.ts";

export async function* guarded(events: AsyncIterable<Event>): AsyncGenerator<Event> {
  const guards = new WeakMap<object, Guard>();
  for await (const event of events) {
    if (!("session" in event)) {
      yield event;
      continue;
    }
    const guard = guards.get(event.session) ?? guardInMemory();
    guards.set(event.session, guard);
    if (event.type === "prompt" && !event.bySubagent) await guard.typed(event.text);
    // Without results, no hook would have seen it.
    if (event.type === "result" && event.step && event.results) {
      await guard.read(event.step, event.results.find(({ check }) => check === "injection"), event.call.cwd);
    }
    const hold = event.type === "call" ? await guard.holdFor(event.call) : undefined;
    if (hold) guard.approve(hold);
    yield hold ? { ...event, hold: hold.reason } : event;
  }
}
