// Joins the streamed pieces of tool calls. Servers omit, repeat and misnumber `index` and `id`.
import { isObject, type JsonObject, tryParseJson } from "../../base/json.ts";
import { MAX_MODEL_REPLY_CHARACTERS } from "../../base/limits.ts";
import { plainLine } from "../../text/plain.ts";
import type { ToolCall } from "./chat.ts";
import { endlessReply } from "./chat_error.ts";

export interface CallPiece {
  index?: unknown;
  id?: unknown;
  name?: unknown;
  arguments?: unknown;
  /** Fields that must go back with the call. */
  extra?: JsonObject;
}

interface OpenCall {
  id?: string;
  name?: string;
  arguments: string;
  extra?: JsonObject;
}

export class CallAssembler {
  readonly #calls: OpenCall[] = [];
  readonly #byIndex = new Map<number, OpenCall>();
  #size = 0;

  push(piece: CallPiece): void {
    const id = filled(piece.id);
    const name = filled(piece.name);
    const index = typeof piece.index === "number" ? piece.index : undefined;
    const text = isObject(piece.arguments) ? JSON.stringify(piece.arguments) : filled(piece.arguments) ?? "";
    if ((this.#size += text.length) > MAX_MODEL_REPLY_CHARACTERS) throw endlessReply();
    let call = this.#continued(index, id);
    if (name && call?.name && name !== call.name) call = undefined;
    // With no id to tell two calls of one tool apart, only its name after finished arguments shows that another begins.
    if (call?.name && !id && name && isObject(tryParseJson(call.arguments))) {
      if (text !== "" || index === undefined) call = undefined;
    }
    if (!call) {
      if (!id && !name && !text) return;
      this.#calls.push(call = { arguments: "" });
    }
    if (index !== undefined) this.#byIndex.set(index, call);
    call.id ??= id;
    call.name ??= name;
    call.arguments += text;
    call.extra ??= piece.extra;
  }

  /** One for each call. */
  get extras(): JsonObject[] {
    return this.#calls.map(({ extra = {} }) => extra);
  }

  finish(): ToolCall[] {
    const taken = new Set<string>();
    return this.#calls.map((call) => {
      const id = call.id && !taken.has(call.id) ? call.id : `call_${crypto.randomUUID().slice(-12)}`;
      taken.add(id);
      return { id, name: call.name ?? "unnamed", ...parseArguments(call.arguments) };
    });
  }

  #continued(index: number | undefined, id: string | undefined): OpenCall | undefined {
    const latest = index === undefined ? this.#calls.at(-1) : this.#byIndex.get(index);
    if (!id || !latest || latest.id === undefined || latest.id === id) return latest;
    return this.#calls.find((call) => call.id === id);
  }
}

function filled(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** Broken arguments are stored as `{}`: replayed as they came, they would fail every later request. */
function parseArguments(text: string): { input: JsonObject; problem?: string } {
  const input = text.trim() === "" ? {} : tryParseJson(text);
  if (isObject(input)) return { input };
  return {
    input: {},
    problem: `The arguments are not a JSON object, so the tool did not run. Call it again. Received: ${
      plainLine(text, 200)
    }`,
  };
}
