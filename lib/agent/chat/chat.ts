// What the loop knows of a chat model, whichever API it speaks.
import type { JsonObject } from "../../base/json.ts";

export interface ToolCall {
  id: string;
  name: string;
  input: JsonObject;
  /** Why the call must not run. The model gets this as the call's result. */
  problem?: string;
}

/** What every provider takes. */
export const PICTURE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"] as const;

export interface Picture {
  mediaType: typeof PICTURE_TYPES[number];
  /** In base64. */
  data: string;
}

/** A file or a command's output that the person adds, told as the call of a built-in tool that gives it. */
export interface Attachment {
  name: string;
  input: JsonObject;
  /** Where the host has the text already. Then no tool runs. */
  output?: string;
}

export function dataUrl({ mediaType, data }: Picture): string {
  return `data:${mediaType};base64,${data}`;
}

/** What the person says. */
export interface Prompt {
  text: string;
  /** What the guard and `fetch_content` take as the person's wish, where that is not all of `text`. */
  typed?: string;
  attachments?: Attachment[];
  pictures?: Picture[];
}

export interface UserMessage {
  role: "user";
  content: string;
  pictures?: Picture[];
}

export interface AssistantMessage {
  role: "assistant";
  content: string;
  calls: ToolCall[];
  /** Servers drop reasoning that comes back under another name than the one they gave it. */
  reasoning?: { field: "reasoning" | "reasoning_content"; text: string };
  native?: Native;
}

export const APIS = ["completions", "responses", "anthropic"] as const;
export type Api = typeof APIS[number];

/** What a model must get back in its API's own form: signed or encrypted reasoning. See native.ts. */
export interface Native {
  api: Api;
  /** Absent where it was saved by 0.1.0. */
  model?: string;
  /** The reply's blocks or items, in order. For Chat Completions, the further fields of each call. */
  parts: JsonObject[];
  /** For Chat Completions, the further fields of the message. */
  fields?: JsonObject;
  /** For Anthropic, a hash of the parts and all that preceded them. */
  seal?: string;
}

export interface ToolMessage {
  role: "tool";
  callId: string;
  content: string;
  isError: boolean;
}

export type Message = UserMessage | AssistantMessage | ToolMessage;

export interface ToolDeclaration {
  name: string;
  description: string;
  parameters: JsonObject;
}

/** There is one system text and it comes first: many chat templates refuse any other. */
export interface ChatRequest {
  system: string;
  messages: readonly Message[];
  tools: readonly ToolDeclaration[];
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
}

export interface Completion {
  message: AssistantMessage;
  /** The reply ran into the token limit. */
  cutOff: boolean;
  usage?: Usage;
}

/** What a model said in the end, without its reasoning. */
export interface Answer {
  text: string;
  cutOff: boolean;
}

/** For another model, which would take a text that stops early for a whole one. */
export function markedIfCutOff({ text, cutOff }: Answer): string {
  return cutOff ? `${text}\n[This was cut off at the model's token limit, and is incomplete.]` : text;
}

export interface Delta {
  type: "text" | "reasoning";
  text: string;
}

export interface StreamOptions {
  signal: AbortSignal;
  onDelta(delta: Delta): void;
  /** Called for everything the server sends, so that a slow reply can be told from a dead one. */
  onActivity(): void;
}

/** Makes one attempt. */
export type Provider = (request: ChatRequest, options: StreamOptions) => Promise<Completion>;

export interface ModelSettings {
  provider: "openai" | "anthropic";
  /** For `openai`. Without it, mm chooses. */
  api?: Exclude<Api, "anthropic">;
  model: string;
  baseUrl: string;
  apiKey?: string;
  /** The variable that an agent file named for it. */
  apiKeyEnv?: string;
  /** Merged into each request. A null removes the field. */
  request: JsonObject;
  /** The longest silence, in milliseconds. */
  timeout: number;
  /** In tokens. */
  contextWindow: number;
}
