// Reads a file of any known format as sessions and their entries, without holding it in memory.
import { basename } from "node:path";
import { UserError } from "../base/errors.ts";
import type { JsonObject } from "../base/json.ts";
import { type Entry, type Format, type Reader, Recorder } from "../hosts/transcript.ts";
import { FORMATS } from "./formats.ts";
import { BrokenJson, itemsOf } from "./records.ts";

/** One object for all entries of a session. */
export interface Session {
  file: string;
  format: Format;
  id: string;
  cwd?: string;
}

export type Skipped = "damaged" | "unknown" | "no text" | "other file";

export type Read =
  | Entry & { session: Session; file: string }
  | { type: "skipped"; what: Skipped }
  | { type: "unread"; file: string; cause: string };

export class NoTranscript extends UserError {
  constructor() {
    super(`it is no transcript in a format that mm knows (${FORMATS.map(({ title }) => title).join(", ")})`);
  }
}

/** How far into a file its format has to show. */
const MOST_STRANGE_RECORDS = 100;

/** Throws a UserError, perhaps after some entries, where the file cannot be read to its end. */
export async function* readTranscript(file: string, bytes: AsyncGenerator<Uint8Array>): AsyncGenerator<Read> {
  let reading: Reading | undefined;
  let isTranscript = false;
  let documents = 0;
  /** What came before the record that showed the format. Undefined stands for a damaged line. */
  let early: (JsonObject | undefined)[] = [];
  try {
    for await (const item of itemsOf(bytes)) {
      if (item.type === "unread") {
        yield { ...item, file };
        continue;
      }
      if (item.type === "document") {
        yield* reading?.end() ?? [];
        [reading, early] = [undefined, []];
        documents++;
      }
      const record = item.type === "document" ? item.fields : item.type === "record" ? item.record : undefined;
      if (reading) {
        yield* reading.read(record);
        continue;
      }
      early.push(record);
      const format = record && FORMATS.find(({ recognises }) => recognises(record));
      if (!format && early.length > MOST_STRANGE_RECORDS) throw new NoTranscript();
      if (!format) continue;
      isTranscript = true;
      reading = new Reading(file, format, documents);
      for (const each of early.splice(0)) yield* reading.read(each);
    }
  } catch (error) {
    yield* reading?.end() ?? [];
    throw error instanceof BrokenJson && !isTranscript ? new NoTranscript() : error;
  }
  yield* reading?.end() ?? [];
  if (!isTranscript) throw new NoTranscript();
  for (const record of early) yield { type: "skipped", what: record ? "unknown" : "damaged" };
}

class Reading {
  readonly #log = new Recorder();
  readonly #reader: Reader;
  #session?: Session;

  /** `document` counts the documents of a file that holds several. */
  constructor(private readonly file: string, private readonly format: Format, private readonly document: number) {
    this.#reader = format.reader(this.#log, file);
  }

  read(record: JsonObject | undefined): Read[] {
    if (record && this.#reader.read(record)) return this.#take();
    return [{ type: "skipped", what: record ? "unknown" : "damaged" }];
  }

  end(): Read[] {
    this.#reader.end?.();
    this.#log.flush();
    return this.#take();
  }

  #take(): Read[] {
    return this.#log.take().map((entry) => ({
      ...entry,
      file: this.file,
      session: this.#session ??= this.#describe(),
    }));
  }

  #describe(): Session {
    const { file, format, document } = this;
    const name = basename(file).replace(/(\.jsonl?)?(\.gz)?$/, "") + (document > 1 ? `#${document}` : "");
    return { file, format, id: this.#log.session ?? name, cwd: this.#log.cwd };
  }
}
