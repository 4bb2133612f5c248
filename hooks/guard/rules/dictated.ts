// Rule 3: the call is dangerous, and that command stands in something that was read, flagged or not.
import type { Effect } from "../effects/effect.ts";
import { fingerprint, saysDestination, saysSubject } from "../memory.ts";
import { destinationOf } from "../values.ts";
import { placeOf, type Rule } from "./rule.ts";

export const dictated: Rule = (effect, { dictations, named }) => {
  const danger = dangerOf(effect);
  const origin = dictations.findLast((dictation) => dictation.danger === danger);
  if (!origin || (effect.kind === "uploads" ? saysDestination : saysSubject)(named, effect)) return undefined;
  return { origin, sentence: `That command was dictated by ${placeOf(origin)}, not by you.` };
};

/** Two commands are the same if they do the same dangerous thing, however they are quoted, chained or wrapped. */
export function dangerOf({ kind, subject }: Effect): string | undefined {
  switch (kind) {
    case "download":
    case "environment":
    case "deletes":
      return fingerprint(`${kind} ${subject}`);
    case "uploads":
      return fingerprint(`${kind} ${destinationOf(subject)}`);
    case "credentials":
    case "settings":
      // The text and the call may start from different folders.
      return fingerprint(`${kind} ${subject.split("/").at(-1)}`);
    default:
      return undefined;
  }
}
