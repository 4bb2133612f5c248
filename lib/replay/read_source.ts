// One source as one stream. The calls of each sub-agent that has a file of its own stand where it began.
import { messageOf, UserError } from "../base/errors.ts";
import type { Source } from "./sources.ts";
import { NoTranscript, type Read, readTranscript, type Session } from "./transcript_file.ts";
import { fileChunks } from "../os/file_chunks.ts";

export type Open = (path: string) => AsyncGenerator<Uint8Array>;

/** Never throws for what a file holds: a fault comes as an item. */
export async function* readSource({ path, subagents, mayBeOther }: Source, open: Open): AsyncGenerator<Read> {
  const waiting: { file: string; began: number }[] = [];
  for (const file of subagents) waiting.push({ file, began: await firstTime(file) });
  waiting.sort((a, b) => a.began - b.began);
  let session: Session | undefined;

  async function* subagentsBefore(time: number): AsyncGenerator<Read> {
    while (waiting.length > 0 && waiting[0].began < time) {
      for await (const read of readFile(waiting.shift()!.file, open, true)) {
        yield "session" in read ? { ...read, session: session ?? read.session, bySubagent: true } : read;
      }
    }
  }

  for await (const read of readFile(path, open, mayBeOther)) {
    if ("session" in read) {
      session = read.session;
      yield* subagentsBefore(read.time ?? 0);
    }
    yield read;
  }
  yield* subagentsBefore(Infinity);
}

async function* readFile(file: string, open: Open, mayBeOther: boolean): AsyncGenerator<Read> {
  try {
    yield* readTranscript(file, open(file));
  } catch (error) {
    if (error instanceof NoTranscript && mayBeOther) yield { type: "skipped", what: "other file" };
    else if (error instanceof UserError) yield { type: "unread", file, cause: messageOf(error) };
    else throw error;
  }
}

async function firstTime(file: string): Promise<number> {
  for await (const read of readFile(file, fileChunks, true)) if ("session" in read) return read.time ?? Date.now();
  return Date.now();
}
