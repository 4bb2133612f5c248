// What Claude Code sends its model in the form of a prompt: the ends of background tasks, and other agents' messages.
import { join } from "node:path";
import { objectOf, tryParseJson } from "../../base/json.ts";
import type { ToolResult } from "../host.ts";
import { isHandbackNote } from "./tools.ts";

export interface Notification {
  /** For a sub-agent, its id. */
  taskId?: string;
  /** The call that started the task. */
  callId?: string;
  /** Whether `text` is the final answer of a sub-agent. */
  isAnswer: boolean;
  text: string;
}

const RELAYED =
  /<(?:task-notification|agent-message|teammate-message|cross-session-message|channel)[ >]|^\[SCHEDULED TASK/;
const NOTIFICATION_START = /(?=<task-notification>\s*<task-id>)/;
const MESSAGE = /<(agent-message|teammate-message|cross-session-message|channel)(?: [^>]*)?>\n?([^]*)<\/\1>/;
/** Claude Code's own words before a report, whose lines it indents so that none can imitate them. */
const HANDBACK_FRAME = /^\[Subagent hand-back\] .*\n/m;
const ENTITIES: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };

/** Whether a prompt has another author than the person. */
export function isRelayed(prompt: string): boolean {
  return RELAYED.test(prompt);
}

export function notificationsIn(prompt: string): Notification[] {
  if (!prompt.includes("<task-notification>")) return [];
  return prompt.split(NOTIFICATION_START).flatMap((part) => {
    const word = (tag: string): string | undefined => part.match(`<${tag}>([\\w-]+)</${tag}>`)?.[1];
    const result = bodyOf("result", part);
    const text = (result ?? bodyOf("event", part))?.replace(/&(?:lt|gt|amp);/g, (entity) => ENTITIES[entity]);
    if (!text) return [];
    const isAnswer = result !== undefined && word("status") === "completed" && !isHandbackNote(text);
    return [{ taskId: word("task-id"), callId: word("tool-use-id"), isAnswer, text }];
  });
}

/** Up to the last closing tag, so that the text cannot hide a part of itself behind one. */
function bodyOf(tag: string, xml: string): string | undefined {
  const start = xml.indexOf(`<${tag}>`);
  const end = xml.lastIndexOf(`</${tag}>`);
  return start < 0 ? undefined : xml.slice(start + tag.length + 2, end > start ? end : undefined);
}

/** The text in a prompt that came from a task or another agent. `transcript` is the session's file. */
export function reportIn(prompt: string, transcript: string | undefined): ToolResult | undefined {
  const message = prompt.match(MESSAGE);
  const notifications = notificationsIn(prompt);
  if (message && notifications.length === 0) {
    return { kind: "other", tool: message[1], text: message[2].replace(HANDBACK_FRAME, "") };
  }
  if (notifications.length === 0) return undefined;
  const text = [...notifications.map(({ text }) => text), ...message ? [message[2]] : []].join("\n\n");
  const [{ taskId, isAnswer }] = notifications;
  if (notifications.length > 1 || !isAnswer) return { kind: "other", tool: "task-notification", text };
  const path = transcript && join(subagentFolder(transcript), `agent-${taskId}.jsonl`);
  return {
    kind: "ask",
    tool: "Agent",
    target: taskId,
    text,
    questionIn: path ? { path, parse: questionIn } : undefined,
  };
}

export function subagentFolder(sessionFile: string): string {
  return join(sessionFile.replace(/\.jsonl(\.gz)?$/, ""), "subagents");
}

/** A sub-agent that was sent a second message may be answering either, so then there is no one question. */
function questionIn(transcript: string): string | undefined {
  const prompts = transcript.split("\n").flatMap((line) => {
    const { type, isMeta, message } = objectOf(tryParseJson(line));
    const { content } = objectOf(message);
    return type === "user" && !isMeta && typeof content === "string" ? [content] : [];
  });
  return prompts.length === 1 ? prompts[0] : undefined;
}
