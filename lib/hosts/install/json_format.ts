// Finds, adds and removes mm's hooks among a host's JSON settings.
import { UserError } from "../../base/errors.ts";
import { isObject, type JsonObject, objectOf } from "../../base/json.ts";
import { isOurLine } from "./hook_line.ts";
import { JsonText, type Path } from "./json_edit.ts";
import type { Format, Hook } from "./target.ts";

export interface JsonLayout {
  /** One item of an event's list, but for its matcher. */
  entry(line: string): JsonObject;
  /** The `version` that the host requires of a file. */
  version?: number;
  /** The file is mm's alone, so it goes when its hooks do. */
  ownFile?: boolean;
}

interface PlacedHook extends Hook {
  /** Begins with "hooks", the event and an index. Two more steps follow where the host groups hooks by matcher. */
  path: Path;
}

export function jsonFormat(layout: JsonLayout): Format {
  return {
    hooksIn: (text) => ourHooks(parseSettings(text)),
    withHooks: (text, hooks) => withOurHooks(parseSettings(text), hooks, layout).text,
    withoutHooks(text): string | undefined {
      const edited = withoutOurHooks(parseSettings(text), layout).text;
      const isSpent = layout.ownFile && edited.replace(/\s/g, "") === `{"version":${layout.version},"hooks":{}}`;
      return isSpent ? undefined : edited;
    },
    switchedOffBy(text): string | undefined {
      const settings = parseSettings(text);
      if (settings.get(["disableAllHooks"]) === true) return "disableAllHooks";
      return settings.get(["hooksConfig", "enabled"]) === false ? "hooksConfig.enabled" : undefined;
    },
  };
}

function parseSettings(text: string): JsonText {
  let settings: JsonText;
  try {
    settings = new JsonText(text.trim() === "" ? "{}\n" : text);
  } catch (error) {
    if (error instanceof RangeError) throw new UserError("it is nested too deeply");
    // The parser's own message can quote the file, and so a key.
    const { line, column } = error as { line?: number; column?: number };
    throw new UserError(`invalid JSON${line ? ` at line ${line}, column ${column}` : ""}`);
  }
  if (!isObject(settings.get([]))) throw new UserError("it does not hold a JSON object");
  return settings;
}

function ourHooks(settings: JsonText): PlacedHook[] {
  return Object.entries(objectOf(settings.get(["hooks"]))).flatMap(([event, list]) =>
    handlersIn(list, ["hooks", event]).flatMap(([handler, path]) => {
      const line = [objectOf(handler).command, objectOf(handler).bash].find(isOurLine);
      return line === undefined ? [] : [{ event, line, path }];
    })
  );
}

function handlersIn(list: unknown, path: Path): [unknown, Path][] {
  return (Array.isArray(list) ? list : []).flatMap((item, index) =>
    isObject(item) && "hooks" in item ? handlersIn(item.hooks, [...path, index, "hooks"]) : [[item, [...path, index]]]
  );
}

function withOurHooks(settings: JsonText, hooks: Hook[], layout: JsonLayout): JsonText {
  const entryOf = ({ tools, line }: Hook): JsonObject => ({ matcher: tools?.source, ...layout.entry(line) });
  const present = ourHooks(settings);
  const isCurrent = (wanted: Hook): boolean =>
    present.some(({ event, path }) =>
      event === wanted.event && covers(settings.get(path.slice(0, 3)), entryOf(wanted))
    );
  if (present.length === hooks.length && hooks.every(isCurrent)) return settings;

  let edited = withoutOurHooks(settings, layout);
  if (layout.version && edited.get(["version"]) === undefined) edited = edited.append([], layout.version, "version");
  if (edited.get(["hooks"]) === undefined) edited = edited.append([], {}, "hooks");
  if (!isObject(edited.get(["hooks"]))) throw new UserError('"hooks" is not an object');
  for (const hook of hooks) {
    const list = ["hooks", hook.event];
    if (edited.get(list) === undefined) edited = edited.append(["hooks"], [], hook.event);
    if (!Array.isArray(edited.get(list))) throw new UserError(`"hooks.${hook.event}" is not a list`);
    edited = edited.append(list, entryOf(hook));
  }
  return edited;
}

/** Whether `actual` holds all that `wanted` does. Hosts reorder keys when they save, and users add their own. */
function covers(actual: unknown, wanted: unknown): boolean {
  if (typeof wanted !== "object" || wanted === null) return actual === wanted;
  if (Array.isArray(wanted)) return Array.isArray(actual) && wanted.every((w) => actual.some((a) => covers(a, w)));
  return Object.entries(wanted).every(([key, value]) => covers(objectOf(actual)[key], value));
}

function withoutOurHooks(settings: JsonText, layout: JsonLayout): JsonText {
  // From the last to the first, so that the remaining paths stay true.
  return ourHooks(settings).reduceRight((edited, { path }) => prune(edited, path, layout), settings);
}

/** Removes an item, and with it whatever held nothing else. */
function prune(settings: JsonText, path: Path, layout: JsonLayout): JsonText {
  const parent = path.slice(0, -1);
  // A host that requires a version requires "hooks" too.
  const mustStay = parent.length === 0 || (parent.length === 1 && layout.version !== undefined);
  if (mustStay || Object.keys(settings.get(parent) as object).length > 1) return settings.remove(path);
  const isGroupsList = parent.length > 2 && parent.at(-1) === "hooks";
  return prune(settings, isGroupsList ? parent.slice(0, -1) : parent, layout);
}
