// Keeps keys out of what is saved or logged, for when a prompt or a tool's output holds one.
import { type AgentFile, filesUnder } from "../config/agent_file.ts";
import type { Delta } from "./chat/chat.ts";
import type { AgentEvent, Emit } from "./events.ts";

export type Redact = (text: string) => string;

const SECRET_NAME = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD)$/i;
/** Shorter values, such as the `ollama` that local servers take as a key, are ordinary words too. */
const SHORTEST_SECRET = 8;

/** The longest first, since one may hold another. */
export function secretsOf(file: AgentFile, apiKey: string | undefined): string[] {
  const named = new Set(filesUnder(file).map(({ apiKeyEnv }) => apiKeyEnv));
  const variables = Object.entries(Deno.env.toObject()).filter(([name]) => named.has(name) || SECRET_NAME.test(name));
  return [apiKey ?? "", ...variables.map(([, value]) => value.trim())]
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
}

export function redactor(secrets: string[]): Redact {
  return (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, "[key]"), text);
}

export function redactedJson(value: unknown, redact: Redact): string {
  return JSON.stringify(value, (_, part) => typeof part === "string" ? redact(part) : part);
}

/** A stream brings a key in pieces, so an end that could begin one waits for the next event. */
export function keepingSecretsWhole(secrets: string[], emit: Emit): Emit {
  const redact = redactor(secrets);
  const couldBeginOne = (text: string): boolean => secrets.some((secret) => secret.startsWith(text));
  let held: (AgentEvent & Delta) | undefined;
  return (event) => {
    const goesOn = held?.type === event.type && held.agent === event.agent;
    const before = goesOn ? held!.text : "";
    if (held && !goesOn) emit(held);
    held = undefined;
    if (event.type !== "text" && event.type !== "reasoning") return emit(event);
    const text = redact(before + event.text);
    let cut = Math.max(0, text.length - (secrets[0]?.length ?? 0));
    while (cut < text.length && !couldBeginOne(text.slice(cut))) cut++;
    if (cut > 0) emit({ ...event, text: text.slice(0, cut) });
    if (cut < text.length) held = { ...event, text: text.slice(cut) };
  };
}
