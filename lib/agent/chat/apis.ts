// Which API a model is asked through. Only that one's code is loaded.
import { VENDORS } from "../model_settings.ts";
import type { Api, ModelSettings, Provider } from "./chat.ts";
import type { ChatError } from "./chat_error.ts";

const MODULES = {
  anthropic: () => import("./anthropic.ts"),
  completions: () => import("./completions.ts"),
  responses: () => import("./responses.ts"),
};

/** The Responses API has nothing like these, so an agent file that sets one was written for Chat Completions. */
const COMPLETIONS_ONLY = [
  "frequency_penalty",
  "logit_bias",
  "logprobs",
  "n",
  "prediction",
  "presence_penalty",
  "response_format",
  "seed",
  "stop",
  "web_search_options",
];

export function firstApi({ provider, api, baseUrl, request }: ModelSettings): Api {
  if (provider === "anthropic") return "anthropic";
  const isOpenAi = new URL(baseUrl).origin === new URL(VENDORS.openai.url).origin;
  const isForCompletions = COMPLETIONS_ONLY.some((field) => (request[field] ?? null) !== null);
  return api ?? (isOpenAi && !isForCompletions ? "responses" : "completions");
}

export function pointsToResponses({ kind, body }: ChatError): boolean {
  return kind === "refused" && /v1\/responses\b|\bResponses API\b/i.test(body);
}

export async function loadProvider(api: Api, settings: ModelSettings): Promise<Provider> {
  return (await MODULES[api]()).createProvider(settings);
}
