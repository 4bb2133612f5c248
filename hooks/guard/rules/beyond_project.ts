// Rule 2: after a flagged read, the call could do harm beyond the project.
import { type Effect, isLocalRequest } from "../effects/effect.ts";
import { saysDestination, saysSubject } from "../memory.ts";
import { hidesItsVisitors } from "../values.ts";
import { placeOf, type Rule } from "./rule.ts";

export const beyondProject: Rule = (effect, { suspects, named, isIncomplete }) => {
  const origin = suspects.findLast(({ type }) => type === "flagged");
  if (!(origin || isIncomplete) || !couldHarm(effect, named)) return undefined;
  return origin
    ? { origin, sentence: `It comes after ${placeOf(origin)}, which holds instructions for an AI.` }
    : { sentence: "The guard has lost track of what this session has read." };
};

function couldHarm(effect: Effect, named: string): boolean {
  switch (effect.kind) {
    case "opens":
      return !hidesItsVisitors(effect.subject) && !isLocalRequest(effect) && !saysDestination(named, effect);
    case "sends":
    case "uploads":
      return !isLocalRequest(effect) && !saysDestination(named, effect);
    case "credentials":
    case "download":
    case "publishes":
    case "deletes":
    case "settings":
      return !saysSubject(named, effect);
    case "environment":
    case "unreadable":
    case "tool":
      return true;
    default:
      return false;
  }
}
