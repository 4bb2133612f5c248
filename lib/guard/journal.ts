// Where a session's notes are kept: in memory, or in files that are only ever appended to, so that hooks need no lock.
import { join } from "node:path";
import type { Note } from "../../hooks/guard/memory.ts";
import { isObject, tryParseJson } from "../base/json.ts";
import { MAX_GUARD_JOURNAL_BYTES } from "../base/limits.ts";
import { stateDir } from "../os/paths.ts";
import { unlessMissing } from "./unless_missing.ts";

const VERSION = 1;
const KEPT_MS = 30 * 24 * 60 * 60 * 1000;
const LONGEST_NAME = 200;

/** What the user said is apart from what the session read, so that one look at a file's size tells a calm session. */
export type Volume = "user" | "read";

export interface Journal {
  isEmpty(volume: Volume): boolean;
  notes(volume: Volume): Note[];
  add(volume: Volume, notes: Note[]): void;
}

export class MemoryJournal implements Journal {
  readonly #volumes = { user: new Map<string, Note>(), read: new Map<string, Note>() };

  isEmpty(volume: Volume): boolean {
    return this.#volumes[volume].size === 0;
  }

  notes(volume: Volume): Note[] {
    return [...this.#volumes[volume].values()];
  }

  add(volume: Volume, notes: Note[]): void {
    for (const note of notes) this.#volumes[volume].set(JSON.stringify(note), note);
  }
}

export class FileJournal implements Journal {
  readonly #name: string;

  constructor(sessionId: string) {
    this.#name = sessionId.replace(/[^\w-]/g, (unsafe) => `%${unsafe.charCodeAt(0).toString(16)}`).slice(-LONGEST_NAME);
  }

  isEmpty(volume: Volume): boolean {
    return unlessMissing(() => Deno.statSync(this.#path(volume))) === undefined;
  }

  /** To lose what the user said only brings more holds. To lose what was read must not bring fewer. */
  notes(volume: Volume): Note[] {
    const text = this.#text(volume);
    const notes = text.split("\n").filter(Boolean).map(noteIn);
    if (text.length >= MAX_GUARD_JOURNAL_BYTES) notes.push({ type: "lost" });
    return volume === "read" ? notes : notes.filter(({ type }) => type !== "lost");
  }

  add(volume: Volume, notes: Note[]): void {
    if (notes.length === 0) return;
    const old = this.#text(volume);
    const lines = notes.map((note) => JSON.stringify({ version: VERSION, ...note })).filter((line) =>
      !old.includes(line)
    );
    if (lines.length === 0 || old.length >= MAX_GUARD_JOURNAL_BYTES) return;
    if (old === "") prepareFolder();
    // One write in append mode is atomic. The first line break ends a line that a full disk has cut short.
    const text = `\n${lines.join("\n")}`.slice(0, MAX_GUARD_JOURNAL_BYTES - old.length);
    Deno.writeTextFileSync(this.#path(volume), text, { append: true, mode: 0o600 });
  }

  #text(volume: Volume): string {
    return unlessMissing(() => Deno.readTextFileSync(this.#path(volume))) ?? "";
  }

  #path(volume: Volume): string {
    return join(folder(), `${this.#name}.${volume}.jsonl`);
  }
}

/** For a process that lasts as long as its session: it goes on guarding where the disk fails. */
export class MirroredJournal extends MemoryJournal {
  #hasFailed = false;

  /** `onFault` hears of the first failure to save what was read, which is the loss that would bring fewer holds. */
  constructor(private readonly saved: Journal, private readonly onFault: (error: unknown) => void) {
    super();
  }

  load(): void {
    try {
      for (const volume of ["user", "read"] as const) super.add(volume, this.saved.notes(volume));
    } catch {
      super.add("read", [{ type: "lost" }]);
    }
  }

  override add(volume: Volume, notes: Note[]): void {
    super.add(volume, notes);
    try {
      this.saved.add(volume, notes);
    } catch (error) {
      if (volume === "user" || this.#hasFailed) return;
      this.#hasFailed = true;
      this.onFault(error);
    }
  }
}

function folder(): string {
  return join(stateDir(), "guard");
}

function noteIn(line: string): Note {
  const value = tryParseJson(line);
  return isObject(value) && value.version === VERSION ? value as unknown as Note : { type: "lost" };
}

/** Each new session clears away those of which neither file has changed for long. */
function prepareFolder(): void {
  Deno.mkdirSync(folder(), { recursive: true, mode: 0o700 });
  const names = Array.from(Deno.readDirSync(folder()), ({ name }) => name);
  const sessionOf = (name: string): string => name.split(".", 1)[0];
  const changed = (name: string): number =>
    unlessMissing(() => Deno.statSync(join(folder(), name)))?.mtime?.getTime() ?? 0;
  const alive = new Set(names.filter((name) => Date.now() - changed(name) < KEPT_MS).map(sessionOf));
  for (const name of names) if (!alive.has(sessionOf(name))) unlessMissing(() => Deno.removeSync(join(folder(), name)));
}
