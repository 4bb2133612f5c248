// The one shape of a saved session, whichever agent saved it: what the user typed, each call, and each result.
import { FOR_MODEL } from "../../hooks/guard/hold.ts";
import { UserError } from "../base/errors.ts";
import { type JsonObject, objectOf } from "../base/json.ts";
import { stringOf, unpacked } from "./fields.ts";
import type { ToolResult } from "./host.ts";

export interface Call {
  /** The transcript's own id. */
  id: string;
  /** The tool's name in the transcript. */
  name: string;
  /** The name and the arguments that the host gives to a hook. */
  tool: string;
  input: JsonObject;
  cwd?: string;
}

/** In session order. The calls of one model message come before any of their results. */
export type Entry =
  & { time?: number; bySubagent?: boolean }
  & (
    /** With `bySubagent` it is a sub-agent's brief, which a model wrote. */
    | { type: "prompt"; text: string }
    | { type: "call"; call: Call }
    /** Without a step, the result held no text. A call that starts background work can have several results. */
    | { type: "result"; call: Call; step?: ToolResult }
  );

export interface Reader {
  /** False for a record of an unknown kind. */
  read(record: JsonObject): boolean;
  end?(): void;
}

/** Where an agent saves the sessions of one project. */
export interface Place {
  folder: string;
  /** Where the folder holds other projects' sessions too, tells them apart by a file's first record. */
  isOurs?(first: JsonObject): boolean;
}

export interface Format {
  name: string;
  title: string;
  recognises(record: JsonObject): boolean;
  reader(log: Recorder, path: string): Reader;
  /** Whether the hooks that mm installs there see this tool's results. */
  isWatched(tool: string): boolean;
  places?(project: string): Place[];
}

/** More than a model makes in one message. */
const MOST_HELD_RESULTS = 64;
/** Calls that were interrupted never get a result, and are forgotten in the end. */
const MOST_WAITING_CALLS = 1000;

/** What a reader writes to. It pairs results with their calls, and puts the entries in order. */
export class Recorder {
  session?: string;
  cwd?: string;
  /** These two describe the record that is being read. */
  time?: number;
  bySubagent?: boolean;

  readonly #ready: Entry[] = [];
  readonly #heldResults: Entry[] = [];
  readonly #waiting = new Set<Call>();
  #message?: string;

  prompt(text: string): void {
    if (text.trim() === "") return;
    this.flush();
    this.#ready.push({ type: "prompt", text, ...this.#stamp() });
  }

  /** `message` names the model's message, where a host may save one call's result before that message's next call. */
  call(id: unknown, name: unknown, input: unknown, message?: string): Call {
    if (message === undefined || message !== this.#message) this.flush();
    this.#message = message;
    const call = this.#newCall(id, name, input);
    this.#waiting.add(call);
    if (this.#waiting.size > MOST_WAITING_CALLS) this.#waiting.delete(this.#waiting.values().next().value!);
    this.#ready.push({ type: "call", call, ...this.#stamp() });
    return call;
  }

  /** The call that a result with this id answers. Where that call's record was lost, its result is still read. */
  answered(id: unknown, name?: unknown): Call {
    for (const call of this.#waiting) if (call.id === id && this.#waiting.delete(call)) return call;
    return this.#newCall(id, name, {});
  }

  /** `stepOf` gives undefined for a result that no hook would judge, and throws a UserError for one without text. */
  result(call: Call, stepOf: () => ToolResult | undefined): void {
    this.#waiting.delete(call);
    try {
      const step = stepOf();
      if (step) this.#heldResults.push({ type: "result", call, step: withoutDenial(step), ...this.#stamp() });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.#heldResults.push({ type: "result", call, ...this.#stamp() });
    }
    if (this.#heldResults.length >= MOST_HELD_RESULTS) this.flush();
  }

  flush(): void {
    this.#ready.push(...this.#heldResults.splice(0));
  }

  /** The entries whose place in the order is settled. Results wait for the next call or prompt. */
  take(): Entry[] {
    return this.#ready.splice(0);
  }

  #newCall(id: unknown, name: unknown, input: unknown): Call {
    const tool = stringOf(name) ?? UNKNOWN_TOOL;
    const given = unpacked(input);
    // A tool that takes free text, or arguments that the model left unfinished.
    const args = typeof given === "string" && given !== "" ? { input: given } : objectOf(given);
    return { id: stringOf(id) ?? "", name: tool, tool, input: args, cwd: this.cwd };
  }

  #stamp(): Pick<Entry, "time" | "bySubagent"> {
    return { time: this.time, bySubagent: this.bySubagent };
  }
}

/** A call that the guard denied has the guard's words for a result. What stands beside them may be an imitator's. */
function withoutDenial(step: ToolResult): ToolResult {
  return step.text.includes(FOR_MODEL) ? { ...step, kind: "other", text: step.text.replace(FOR_MODEL, "") } : step;
}

/** The tool of a result whose call is missing. */
export const UNKNOWN_TOOL = "unknown";

/** A message's words, whether they are one string or a list of parts. */
export function wordsOf(content: unknown): string {
  const parts = Array.isArray(content) ? content : [content];
  return parts.flatMap((part) => stringOf(part) ?? stringOf(objectOf(part).text) ?? []).join("\n");
}

/** Milliseconds since 1970, from those or from an ISO date. */
export function timeOf(value: unknown): number | undefined {
  const isDate = typeof value === "string" || typeof value === "number";
  return isDate && new Date(value).getTime() || undefined;
}
