// From a decider file to the server that it names.
import { UserError } from "../base/errors.ts";
import { withDeadline } from "../base/with_deadline.ts";
import type { DeciderFile } from "../config/decider_file.ts";
import { formatDuration } from "../config/duration.ts";
import type { Decider, OpenDecider } from "./decider.ts";
import { decisionsDecider } from "./decisions.ts";
import { logprobsDecider } from "./logprobs.ts";
import { type Server, ServerError } from "./post.ts";
import { systemOneDecider } from "./systemone.ts";

/** Leaves a hook with a 20 s timeout the time to say what went wrong. */
const DEFAULT_TIMEOUT = 15_000;

interface Provider {
  create(server: Server): Decider;
  defaultModel: string;
  /** The maker's own service, for a file with no baseUrl. Its key goes nowhere else. */
  home?: { baseUrl: string; apiKeyEnv: string };
}

const PROVIDERS: Record<Exclude<DeciderFile["provider"], "builtin">, Provider> = {
  systemone: {
    create: systemOneDecider,
    defaultModel: "jev-latest",
    home: { baseUrl: "https://api.typesafe.ai/v1", apiKeyEnv: "TYPESAFE_API_KEY" },
  },
  decisions: {
    create: decisionsDecider,
    defaultModel: "gpt-6-luna",
    home: { baseUrl: "https://api.openai.com/v1", apiKeyEnv: "OPENAI_API_KEY" },
  },
  logprobs: { create: logprobsDecider, defaultModel: "default" },
};

export function openServer(file: DeciderFile, provider: keyof typeof PROVIDERS): OpenDecider {
  const { create, defaultModel, home } = PROVIDERS[provider];
  const { model = defaultModel, chat_template_kwargs, timeout = DEFAULT_TIMEOUT } = file;
  const baseUrl = withVersion(file.baseUrl ?? home!.baseUrl);
  const decider = create({
    baseUrl,
    model,
    apiKey: keyIn(file.apiKeyEnv ?? (baseUrl === home?.baseUrl ? home.apiKeyEnv : undefined)),
    request: { ...provider === "logprobs" && chat_template_kwargs && { chat_template_kwargs }, ...file.request },
    patience: timeout,
  });
  return { decider, model, isLocal: false, inTime: underDeadline(timeout, baseUrl) };
}

function underDeadline(timeout: number, baseUrl: string): OpenDecider["inTime"] {
  return async <Result>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> => {
    let ending = undefined as PromiseSettledResult<Result> | undefined;
    const endedInTime = await withDeadline(timeout, signal, async (deadline) => {
      [ending] = await Promise.allSettled([work(deadline)]);
      return true;
    });
    // A check that was stopped may still have found something, and that counts.
    if (ending?.status === "fulfilled") return ending.value;
    if (endedInTime) throw ending?.reason;
    const lastWord = ending?.reason instanceof ServerError ? `. Before that, ${ending.reason.message}` : "";
    throw new UserError(
      `${baseUrl} timed out after ${formatDuration(timeout)}; "timeout" in the decider file sets that${lastWord}`,
    );
  };
}

function withVersion(baseUrl: string): string {
  const { origin, pathname } = new URL(baseUrl);
  return origin + (pathname.replace(/\/+$/, "") || "/v1");
}

function keyIn(variable: string | undefined): string | undefined {
  if (variable === undefined) return undefined;
  const key = Deno.env.get(variable)?.trim();
  // What is not in capitals may be a key, pasted where its variable's name belongs.
  const named = variable === variable.toUpperCase() ? variable : "the variable that apiKeyEnv names";
  if (!key) throw new UserError(`the decider needs a key, but ${named} is not set`);
  if (/[^ -~]/.test(key)) throw new UserError(`${named} holds a line break or another character that no key has`);
  return key;
}
