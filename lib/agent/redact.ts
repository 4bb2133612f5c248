// Keeps keys out of what is saved or logged, for when a prompt or a tool's output holds one.
import { type AgentFile, filesUnder } from "../config/agent_file.ts";

export type Redact = (text: string) => string;

const SECRET_NAME = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD)$/i;
/** Shorter values, such as the `ollama` that local servers take as a key, are ordinary words too. */
const SHORTEST_SECRET = 8;

export function redactor(file: AgentFile, apiKey: string | undefined): Redact {
  const named = new Set(filesUnder(file).map(({ apiKeyEnv }) => apiKeyEnv));
  const variables = Object.entries(Deno.env.toObject()).filter(([name]) => named.has(name) || SECRET_NAME.test(name));
  const secrets = [apiKey ?? "", ...variables.map(([, value]) => value.trim())]
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
  return (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, "[key]"), text);
}

export function redactedJson(value: unknown, redact: Redact): string {
  return JSON.stringify(value, (_, part) => typeof part === "string" ? redact(part) : part);
}
