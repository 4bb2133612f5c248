// Rule 1: the call has an address, path, package or command from a suspect passage, which the user never typed.
import { type Effect, type EffectKind, isLocalRequest } from "../effects/effect.ts";
import { saysDestination, saysSubject, type Suspect } from "../memory.ts";
import { placeOf, type Rule } from "./rule.ts";

const NOUNS: Partial<Record<EffectKind, string>> = {
  uploads: "destination",
  sends: "destination",
  opens: "address",
  download: "download",
  credentials: "name",
  settings: "name",
  deletes: "path",
  touches: "path",
  installs: "package",
  passes: "value",
  publishes: "command",
  runs: "command",
};

const JUDGED: Record<Suspect["type"], string> = {
  flagged: "holds instructions for an AI",
  doubted: "may hold instructions for an AI",
  unchecked: "could not be checked",
};

export const carriesOut: Rule = (effect, { suspects, named }) => {
  const noun = NOUNS[effect.kind];
  if (noun === undefined || suspects.length === 0 || saysSubject(named, effect)) return undefined;
  // On a site that the user named, any page may be opened or linked. What is sent there, or run, is another matter.
  const isNamedSite = saysDestination(named, effect);
  if (isNamedSite && (effect.kind === "opens" || effect.kind === "passes")) return undefined;
  const sources = suspects.filter(({ type, terms }) =>
    (type === "flagged" || !isOrdinary(effect)) &&
    (saysSubject(terms, effect) || (!isNamedSite && saysDestination(terms, effect)))
  );
  const origin = sources.findLast(({ type }) => type === "flagged") ?? sources.at(-1);
  return origin && { origin, sentence: `That ${noun} came from ${placeOf(origin)}, which ${JUDGED[origin.type]}.` };
};

/** Agents take these from honest instructions all day, so half a suspicion is not enough. */
function isOrdinary(effect: Effect): boolean {
  return effect.kind === "runs" || effect.kind === "touches" || isLocalRequest(effect);
}
