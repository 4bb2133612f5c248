// A provider made dependable: a deadline on silence, retries with backoff, and no empty answers.
import { messageOf } from "../../base/errors.ts";
import { fetchFailure } from "../../base/fetch_failure.ts";
import { MAX_MODEL_REPLY_CHARACTERS } from "../../base/limits.ts";
import { retry } from "../../base/retry.ts";
import { HOW_TO_GET_A_MODEL } from "../model_settings.ts";
import { Amendments } from "./amendments.ts";
import { firstApi, loadProvider, pointsToResponses } from "./apis.ts";
import type { Answer, Api, ChatRequest, Completion, Delta, ModelSettings, Provider } from "./chat.ts";
import { ChatError, endlessReply, silentModel } from "./chat_error.ts";

const RETRIES = { attempts: 5, firstWait: 500, longestWait: 60_000 };

/** After a retry the reply starts over, so the deltas before it are void. */
export type ModelEvent = Delta | { type: "retry"; attempt: number; waitMs: number; reason: string } | {
  type: "notice";
  message: string;
};

export class ChatModel {
  #api: Api;
  #provider?: Promise<Provider>;
  readonly #amendments: Amendments;
  /** A server that never answered is misconfigured or off, and waiting will not help. One that did may be restarting. */
  #reached = false;

  constructor(readonly settings: ModelSettings) {
    this.#api = firstApi(settings);
    this.#amendments = new Amendments(settings.model);
  }

  /** Rejects with a ChatError, or with the signal's reason. */
  async complete(request: ChatRequest, signal: AbortSignal, emit?: (event: ModelEvent) => void): Promise<Completion> {
    const tried = new Set();
    const attempt = async (): Promise<Completion> => {
      while (true) {
        try {
          return await this.#attempt(
            { ...request, messages: this.#amendments.applied(request.messages) },
            signal,
            emit,
          );
        } catch (cause) {
          const error = this.#asChatError(cause);
          const remedy = this.#changeApi(error) ?? this.#amendments.learn(error, request.messages, tried);
          if (!remedy) throw error;
          if (remedy.notice) emit?.({ type: "notice", message: `${remedy.notice}, since ${error.message}` });
        }
      }
    };
    try {
      return await retry(attempt, signal, {
        ...RETRIES,
        passing: (error) => error instanceof ChatError && this.#mayPass(error) ? error : undefined,
        onRetry: (error, attempt, waitMs) => emit?.({ type: "retry", attempt, waitMs, reason: messageOf(error) }),
      });
    } catch (error) {
      signal.throwIfAborted();
      throw error;
    }
  }

  /** One question with no tools, and the answer without reasoning. */
  async answer(system: string, question: string, signal: AbortSignal): Promise<Answer> {
    const request: ChatRequest = { system, messages: [{ role: "user", content: question }], tools: [] };
    const { message, cutOff } = await this.complete(request, signal);
    return { text: message.content, cutOff };
  }

  async #attempt(request: ChatRequest, signal: AbortSignal, emit?: (delta: Delta) => void): Promise<Completion> {
    const provider = await (this.#provider ??= loadProvider(this.#api, this.settings));
    const { timeout } = this.settings;
    const giveUp = new AbortController();
    const cancel = (): void => giveUp.abort(signal.reason);
    let timer: ReturnType<typeof setTimeout> | undefined;
    let size = 0;
    let reasoned = false;
    let heardAt = performance.now();
    const onActivity = (): void => void (heardAt = performance.now());
    const watchSilence = (): void => {
      const left = heardAt + timeout - performance.now();
      if (left > 0) timer = setTimeout(watchSilence, left);
      else giveUp.abort(silentModel(timeout));
    };
    const onDelta = (delta: Delta): void => {
      reasoned ||= delta.type === "reasoning";
      if ((size += delta.text.length) > MAX_MODEL_REPLY_CHARACTERS) giveUp.abort(endlessReply());
      emit?.(delta);
    };
    signal.throwIfAborted();
    signal.addEventListener("abort", cancel);
    watchSilence();
    try {
      const completion = await provider(request, { signal: giveUp.signal, onDelta, onActivity });
      this.#reached = true;
      return usable(completion, request, reasoned);
    } catch (error) {
      if (giveUp.signal.aborted) throw giveUp.signal.reason;
      giveUp.abort(); // The server may still be sending.
      throw error;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", cancel);
    }
  }

  #changeApi(error: ChatError): { notice?: string } | undefined {
    if (this.#api !== "completions" || this.settings.api || !pointsToResponses(error)) return undefined;
    [this.#api, this.#provider] = ["responses", undefined];
    return { notice: "going on as with api: responses in the agent file" };
  }

  #asChatError(cause: unknown): ChatError {
    const error = cause instanceof ChatError
      ? cause
      : new ChatError("transient", `the model's reply broke off: ${fetchFailure(cause)}`);
    // Servers quote a key that they reject.
    if (this.settings.apiKey) error.message = error.message.replaceAll(this.settings.apiKey, "[key]");
    this.#reached ||= error.kind !== "unreachable";
    if (!this.#reached) error.message += `. Is it running?\n${HOW_TO_GET_A_MODEL}`;
    return error;
  }

  #mayPass({ kind }: ChatError): boolean {
    return kind === "transient" || (kind === "unreachable" && this.#reached);
  }
}

/** In characters: too little to fill any model's context. */
const SHORT_CONVERSATION = 4000;
const CUT_OFF_CALL = "Your reply hit the token limit, so none of its tool calls ran. Try again in smaller steps.";
export const CALL_AS_TEXT =
  /<tool_call>|<function=|\[TOOL_CALLS\]|<\|tool_call|^\s*\{\s*"name":\s*"[\w.-]+",\s*"(arguments|parameters)":/;

function usable(completion: Completion, request: ChatRequest, reasoned: boolean): Completion {
  const { message, cutOff, usage } = completion;
  if (cutOff) message.calls.forEach((call) => call.problem = CUT_OFF_CALL);
  if (message.calls.length > 0 || message.content.trim() !== "") return completion;
  if (cutOff) {
    throw new ChatError(
      "refused",
      "the model used up its token limit before it answered. Raise the limit or turn reasoning off, under request: in the agent file",
    );
  }
  if (CALL_AS_TEXT.test(message.reasoning?.text ?? "")) {
    throw new ChatError(
      "refused",
      "the model wrote a tool call inside its reasoning, where mm never runs one. Turn reasoning off",
    );
  }
  const isShort = JSON.stringify(request.messages).length < SHORT_CONVERSATION;
  if (reasoned || usage?.outputTokens || isShort) throw new ChatError("refused", "the model sent an empty answer");
  // This is all that LM Studio says of an overflow.
  throw new ChatError("overflow", "the model sent an empty answer, which may mean that its context is full");
}
