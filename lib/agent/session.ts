// All that one running agent is made of. The loop, tool calls and compaction each take this.
import type { AgentFile } from "../config/agent_file.ts";
import type { HookPayload } from "./dispatch/events.ts";
import type { DispatchResult } from "./dispatch/dispatcher.ts";
import type { KnownUrls } from "./tools/known_urls.ts";
import type { ToolRegistry } from "./tools/registry.ts";
import type { Tool } from "./tools/tool.ts";
import type { Message, Prompt } from "./chat/chat.ts";
import type { ChatModel } from "./chat/model.ts";
import type { ContextGauge } from "./context_gauge.ts";
import type { Conversation } from "./conversation.ts";
import type { Emit } from "./events.ts";
import type { AgentGuard } from "./guarding.ts";

export interface Session {
  file: AgentFile;
  model: ChatModel;
  system: string;
  registry: ToolRegistry;
  /** The tools for the next request, with a warning in each flagged description. */
  offeredTools(signal: AbortSignal): Promise<Tool[]>;
  conversation: Conversation;
  gauge: ContextGauge;
  knownUrls: KnownUrls;
  guard?: AgentGuard;
  /** The conversation was saved with secrets masked, and the model may take a mask for the real text. */
  holdsMasks: boolean;
  /** The most replies that one prompt may take. */
  maxTurns: number;
  /** The prompt that began the latest turn. */
  request?: Message;
  /** Hook context that had no message to go with, and waits for the next prompt. */
  heldContexts: string[];
  /** Likewise what the person attached, already checked and marked. */
  heldAttachments: string[];
  /** What the person said during a turn, and the model has not been told yet. */
  interjections: Prompt[];
  /** Tells the guard and `fetch_content` what the person wrote. An asked agent's prompts are not theirs. */
  noteTyped(text: string): Promise<void>;
  emit: Emit;
  /** Runs an event's hooks and reports each. */
  fire(payload: HookPayload, signal: AbortSignal): Promise<DispatchResult>;
}
