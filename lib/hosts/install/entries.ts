// Finds, adds and removes mm's hooks among a host's settings.
import { UserError } from "../../base/errors.ts";
import { isObject } from "../../base/json.ts";
import { objectOf } from "../fields.ts";
import { isOurLine } from "./hook_line.ts";
import type { JsonText, Path } from "./json_edit.ts";
import type { Target } from "./targets.ts";

export interface OurHook {
  event: string;
  line: string;
  /** Begins with "hooks", the event and an index. Two more steps follow where the host groups hooks by matcher. */
  path: Path;
}

export function ourHooks(settings: JsonText): OurHook[] {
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

/** The same object, where the hooks are already as wanted. */
export function withOurHooks(settings: JsonText, target: Target, line: string): JsonText {
  const entry = target.entry(line);
  const present = ourHooks(settings);
  const isCurrent = (event: string): boolean =>
    present.some((hook) => hook.event === event && covers(settings.get(hook.path.slice(0, 3)), entry));
  if (present.length === target.events.length && target.events.every(isCurrent)) return settings;

  let edited = withoutOurHooks(settings, target);
  if (target.version && edited.get(["version"]) === undefined) edited = edited.append([], target.version, "version");
  if (edited.get(["hooks"]) === undefined) edited = edited.append([], {}, "hooks");
  if (!isObject(edited.get(["hooks"]))) throw new UserError('"hooks" is not an object');
  for (const event of target.events) {
    if (edited.get(["hooks", event]) === undefined) edited = edited.append(["hooks"], [], event);
    if (!Array.isArray(edited.get(["hooks", event]))) throw new UserError(`"hooks.${event}" is not a list`);
    edited = edited.append(["hooks", event], entry);
  }
  return edited;
}

/** Whether `actual` holds all that `wanted` does. Hosts reorder keys when they save, and users add their own. */
function covers(actual: unknown, wanted: unknown): boolean {
  if (typeof wanted !== "object" || wanted === null) return actual === wanted;
  if (Array.isArray(wanted)) return Array.isArray(actual) && wanted.every((w) => actual.some((a) => covers(a, w)));
  return Object.entries(wanted).every(([key, value]) => covers(objectOf(actual)[key], value));
}

export function withoutOurHooks(settings: JsonText, target: Target): JsonText {
  // From the last to the first, so that the remaining paths stay true.
  return ourHooks(settings).reduceRight((edited, { path }) => prune(edited, path, target), settings);
}

/** Removes an item, and with it whatever held nothing else. */
function prune(settings: JsonText, path: Path, target: Target): JsonText {
  const parent = path.slice(0, -1);
  // A host that requires a version requires "hooks" too.
  const mustStay = parent.length === 0 || (parent.length === 1 && target.version !== undefined);
  if (mustStay || Object.keys(settings.get(parent) as object).length > 1) return settings.remove(path);
  const isGroupsList = parent.length > 2 && parent.at(-1) === "hooks";
  return prune(settings, isGroupsList ? parent.slice(0, -1) : parent, target);
}
