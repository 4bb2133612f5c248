// Which model to talk to, and with which key: from flags, then the agent file, then the asker, then the environment.
import { UserError } from "../base/errors.ts";
import type { AgentFile } from "../config/agent_file.ts";
import type { ModelSettings } from "./chat/chat.ts";

export interface ModelFlags {
  model?: string;
  provider?: string;
  baseUrl?: string;
}

export const HOW_TO_GET_A_MODEL =
  `The agent needs a chat model; the checks (mm check --help) do not. Any of these gives it one:
  on this machine   ollama pull qwen3.5:4b; mm -model qwen3.5:4b -base-url http://localhost:11434/v1
  OpenAI            OPENAI_API_KEY=... mm -model NAME
  Anthropic         ANTHROPIC_API_KEY=... mm -provider anthropic -model NAME
mm init writes the choice into an agent file, and mm doctor tests it.`;

export const VENDORS = {
  openai: { url: "https://api.openai.com/v1", urlVariable: "OPENAI_BASE_URL", keyVariable: "OPENAI_API_KEY" },
  anthropic: { url: "https://api.anthropic.com", urlVariable: "ANTHROPIC_BASE_URL", keyVariable: "ANTHROPIC_API_KEY" },
};
/** A model on a laptop can be silent for minutes while it reads a long prompt. */
const DEFAULT_TIMEOUT = 600_000;
const DEFAULT_CONTEXT_WINDOW = 128_000;

export function namesModel(file: AgentFile, flags: ModelFlags): boolean {
  return Boolean(flags.model ?? file.model ?? variable("MM_MODEL"));
}

/** What the file leaves out comes from `fallback`, if that speaks the same protocol. */
export function modelSettings(file: AgentFile, flags: ModelFlags, fallback?: ModelSettings): ModelSettings {
  const provider = flags.provider ?? file.provider ??
    (file.baseUrl ? undefined : fallback?.provider ?? variable("MM_PROVIDER")) ?? "openai";
  if (provider !== "openai" && provider !== "anthropic") throw new UserError("MM_PROVIDER must be openai or anthropic");
  const inherited = fallback?.provider === provider ? fallback : undefined;
  const model = flags.model ?? file.model ?? inherited?.model ?? variable("MM_MODEL");
  if (!model) throw new UserError(`no model is configured.\n${HOW_TO_GET_A_MODEL}`);

  const vendor = VENDORS[provider];
  const vendorUrl = variable(vendor.urlVariable) ?? vendor.url;
  const isOwnProvider = (variable("MM_PROVIDER") ?? provider) === provider;
  const ownUrl = isOwnProvider ? variable("MM_BASE_URL") : undefined;
  const fileUrl = file.baseUrl ?? inherited?.baseUrl ?? ownUrl ?? vendorUrl;
  const baseUrl = flags.baseUrl ?? fileUrl;
  const origin = serverOrigin(baseUrl);

  // Each key goes only to the server that it was named together with.
  const keyFor = (url: string | undefined, key: string | undefined): string | undefined =>
    url && originOf(url) === origin ? key : undefined;
  const keyVariable = keyFor(fileUrl, file.apiKeyEnv);
  if (keyVariable && !variable(keyVariable)) {
    // People paste the key itself here, and then it must not be repeated.
    const name = /^[A-Z_][A-Z\d_]*$/.test(keyVariable) ? keyVariable : "that";
    throw new UserError(`${file.path}: the variable ${name}, which apiKeyEnv names, is not set`);
  }
  const apiKey = (keyVariable && variable(keyVariable)) ?? keyFor(inherited?.baseUrl, inherited?.apiKey) ??
    keyFor(
      variable("MM_BASE_URL") ?? flags.baseUrl ?? (isOwnProvider ? vendorUrl : undefined),
      variable("MM_API_KEY"),
    ) ??
    keyFor(vendorUrl, variable(vendor.keyVariable));
  if (!apiKey && origin === originOf(vendor.url)) {
    throw new UserError(
      `${model} has no server: give a base URL, or set ${vendor.keyVariable}.\n${HOW_TO_GET_A_MODEL}`,
    );
  }
  if (apiKey && /[^\x21-\x7e]/.test(apiKey)) throw new UserError("the API key holds a space or another odd character");

  const same = inherited?.baseUrl === baseUrl && inherited.model === model ? inherited : undefined;
  const { chat_template_kwargs } = file;
  return {
    provider,
    api: file.api ?? same?.api,
    model,
    baseUrl,
    apiKey,
    apiKeyEnv: file.apiKeyEnv ?? fallback?.apiKeyEnv,
    request: { ...same?.request, ...chat_template_kwargs && { chat_template_kwargs }, ...file.request },
    timeout: file.timeout ?? same?.timeout ?? DEFAULT_TIMEOUT,
    contextWindow: file.contextWindow ?? same?.contextWindow ?? DEFAULT_CONTEXT_WINDOW,
  };
}

/** Throws unless `baseUrl` can be one. */
export function serverOrigin(baseUrl: string): string {
  const origin = originOf(baseUrl);
  if (origin) return origin;
  throw new UserError("the base URL must be an http or https URL with no password, such as http://localhost:8000/v1");
}

function variable(name: string): string | undefined {
  return Deno.env.get(name)?.trim() || undefined;
}

function originOf(text: string): string | undefined {
  if (!URL.canParse(text)) return undefined;
  const { protocol, origin, username, password } = new URL(text);
  return /^https?:$/.test(protocol) && !username && !password ? origin : undefined;
}
