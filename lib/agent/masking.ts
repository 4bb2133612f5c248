// Keeps keys out of what the agent saves or logs, for when a prompt or a tool's output holds one.
import { type AgentFile, filesUnder } from "../config/agent_file.ts";
import { maskedValue, masker, secretsIn, unsettledFrom } from "../text/secrets.ts";
import type { Delta } from "./chat/chat.ts";
import type { AgentEvent, Emit } from "./events.ts";

export function secretsOf(file: AgentFile, apiKey?: string): string[] {
  const environment = Deno.env.toObject();
  const named = filesUnder(file).map(({ apiKeyEnv }) => apiKeyEnv && environment[apiKeyEnv]?.trim());
  return secretsIn(environment, [apiKey, ...named].map((key) => key ?? ""));
}

/** Masks each event. A stream brings a key in pieces, so an end that could be part of one waits for the next event. */
export function maskingEvents(secrets: string[], emit: Emit): Emit {
  const mask = masker(secrets);
  const emitMasked: Emit = (event) => emit(maskedValue(event, mask));
  let held: (AgentEvent & Delta) | undefined;
  return (event) => {
    const goesOn = held?.type === event.type && held.agent === event.agent;
    const before = goesOn ? held!.text : "";
    if (held && !goesOn) emitMasked(held);
    held = undefined;
    if (event.type !== "text" && event.type !== "reasoning") return emitMasked(event);
    const text = before + event.text;
    const cut = unsettledFrom(text, secrets);
    if (cut > 0) emitMasked({ ...event, text: text.slice(0, cut) });
    if (cut < text.length) held = { ...event, text: text.slice(cut) };
  };
}
