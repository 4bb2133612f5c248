import type { JsonObject } from "./json.ts";

/** A row's `id`, to repeat in its result, unless it is nested too deeply to be written out again. */
export function idOf({ id }: JsonObject): unknown {
  try {
    // Without a replacer V8 takes a path that no depth overflows, which a whole result may not get.
    JSON.stringify(id, (_, value) => value);
    return id;
  } catch {
    return undefined;
  }
}
