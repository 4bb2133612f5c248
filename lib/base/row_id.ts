import type { JsonObject } from "./json.ts";

/** Both runtimes have these, but TypeScript's library does not know them yet. */
const exactJson = JSON as unknown as {
  parse(text: string, reviver: (key: string, value: unknown, context: { source: string }) => unknown): JsonObject;
  rawJSON(source: string): unknown;
};

/**
 * A row's `id`, to repeat in its result, unless it is nested too deeply to be written out again.
 * Read again from the row's `json`, a number keeps the digits that a double would round, as in a 64-bit id.
 */
export function idOf({ id }: JsonObject, json: string): unknown {
  try {
    if (typeof id === "number" && !Number.isSafeInteger(id)) {
      return exactJson.parse(json, (_, value, { source }) => value === id ? exactJson.rawJSON(source) : value).id;
    }
    // Without a replacer V8 takes a path that no depth overflows, which a whole result may not get.
    JSON.stringify(id, (_, value) => value);
    return id;
  } catch {
    return undefined;
  }
}
