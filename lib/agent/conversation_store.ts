// Starts, finds and resumes the conversations in the state folder.
import { join } from "node:path";
import { messageOf, UserError } from "../base/errors.ts";
import { tryParseJson } from "../base/json.ts";
import { MAX_CONVERSATION_BYTES } from "../base/limits.ts";
import { stateDir } from "../os/paths.ts";
import { plainLine } from "../text/plain.ts";
import type { Mask } from "../text/secrets.ts";
import { readSmallText } from "../text/small_file.ts";
import { Conversation, type Entry, FORMAT_VERSION } from "./conversation.ts";
import { claim } from "./conversation_claim.ts";
import { ConversationWriter, type Header, parseConversation, parseHeader } from "./conversation_file.ts";
import { splitAtAttachments } from "./hook_context.ts";

const EXTENSION = ".jsonl";
const HEADER_BYTES = 8192;
const LISTED = 10;
const TITLE_LENGTH = 100;
const RUNS_ELSEWHERE = "Error: another mm was still running this call, so its result is not known here.";

export interface SavedConversation {
  id: string;
  changed: Date;
  /** How its first prompt begins, as one plain line. */
  title: string;
}

export class ConversationStore {
  constructor(
    private readonly cwd: string,
    private readonly mask: Mask,
    private readonly warn: (message: string) => void,
  ) {}

  start(): Conversation {
    const id = crypto.randomUUID();
    const created = new Date().toISOString();
    try {
      claim(id);
      return this.#open(id, [], { type: "conversation", version: FORMAT_VERSION, id, cwd: this.cwd, created });
    } catch (error) {
      this.warn(`this conversation is not being saved: ${messageOf(error)}`);
      return new Conversation(id);
    }
  }

  /** The one that was last written to, of those begun in this folder. */
  resumeLatest(): Promise<Conversation> {
    const latest = newestFirst().find(({ id }) => headerOf(id)?.cwd === this.cwd);
    if (!latest) throw new UserError("there is no saved conversation in this folder; leave -continue out to start one");
    return this.#resume(latest.id);
  }

  /** Those begun in this folder, latest first. */
  list(limit: number): SavedConversation[] {
    const found: SavedConversation[] = [];
    for (const { id, changed } of newestFirst()) {
      if (found.length === limit) break;
      if (headerOf(id)?.cwd === this.cwd) found.push({ id, changed, title: titleOf(id) });
    }
    return found;
  }

  /** The beginning of an id is enough. */
  resume(idStart: string): Promise<Conversation> {
    const saved = newestFirst();
    const matches = saved.filter(({ id }) => id.startsWith(idStart));
    if (matches.length === 1 && idStart) return this.#resume(matches[0].id);
    const lines = (matches.length > 0 ? matches : saved).slice(0, LISTED)
      .map(({ id, changed }) => `\n  ${id}  ${changed.toISOString().slice(0, 16)}Z  ${headerOf(id)?.cwd ?? ""}`);
    const count = matches.length > 0 ? "more than one" : "no";
    const fault = idStart
      ? `${count} saved conversation begins with "${idStart}"`
      : "-resume needs a conversation's id";
    throw new UserError(lines.length > 0 ? `${fault}. The latest:${lines.join("")}` : fault);
  }

  async #resume(id: string): Promise<Conversation> {
    const path = pathOf(id);
    const isOurs = claim(id);
    const { entries, damaged } = parseConversation(await readSmallText(path, MAX_CONVERSATION_BYTES), path);
    if (damaged > 0) this.warn(`${path}: left out ${damaged} damaged ${damaged === 1 ? "line" : "lines"}`);
    return isOurs ? this.#open(id, entries) : this.#fork(new Conversation(id, entries));
  }

  /** Two writers would mix their turns in one file. */
  #fork(original: Conversation): Conversation {
    const copy = this.start();
    copy.copiedFrom = original.id;
    copy.replace([...original.messages]);
    for (const { id } of copy.unanswered) {
      copy.add({ role: "tool", callId: id, content: RUNS_ELSEWHERE, isError: true });
    }
    this.warn(
      `another mm is in conversation ${original.id.slice(0, 8)}, so this one goes on in a copy, ${copy.id.slice(0, 8)}`,
    );
    return copy;
  }

  #open(id: string, history: Entry[], header?: Header): Conversation {
    const writer = new ConversationWriter(pathOf(id), header, this.mask, this.warn);
    return new Conversation(id, history, (entry) => writer.append(entry));
  }
}

function folder(): string {
  return join(stateDir(), "conversations");
}

function pathOf(id: string): string {
  return join(folder(), id + EXTENSION);
}

function newestFirst(): { id: string; changed: Date }[] {
  try {
    return [...Deno.readDirSync(folder())]
      .filter(({ name, isFile }) => isFile && name.endsWith(EXTENSION))
      .map(({ name }) => name.slice(0, -EXTENSION.length))
      .map((id) => ({ id, changed: Deno.statSync(pathOf(id)).mtime ?? new Date(0) }))
      .sort((a, b) => b.changed.getTime() - a.changed.getTime());
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return [];
    throw new UserError(`cannot list the saved conversations: ${messageOf(error)}`);
  }
}

function headerOf(id: string): Header | undefined {
  return parseHeader(beginningOf(id).split("\n")[0]);
}

/** The first prompt may be megabytes long, so its line is not parsed whole. */
function titleOf(id: string): string {
  const [, quoted = ""] = beginningOf(id).match(/"content":"((?:[^"\\]|\\u.{4}|\\[^u]){0,400})/) ?? [];
  return plainLine(splitAtAttachments(String(tryParseJson(`"${quoted}"`) ?? ""))[0], TITLE_LENGTH);
}

function beginningOf(id: string): string {
  const file = Deno.openSync(pathOf(id));
  try {
    const start = new Uint8Array(HEADER_BYTES);
    return new TextDecoder().decode(start.subarray(0, file.readSync(start) ?? 0));
  } finally {
    file.close();
  }
}
