// The guard's policy: notes and a call go in, a hold and new notes come out. It does no I/O.
import { isObject } from "../../lib/base/json.ts";
import type { Call } from "./call.ts";
import { approvalsFor, DOES, type Effect, type Made } from "./effects/effect.ts";
import { effectsOf } from "./effects/of_call.ts";
import { type Concern, type Hold, holdOf, PASS_PHRASE } from "./hold.ts";
import { fingerprint, Memory, type Note, notesOf } from "./memory.ts";
import { type Place, settled } from "./place.ts";
import { beyondProject } from "./rules/beyond_project.ts";
import { carriesOut } from "./rules/carries_out.ts";
import { dictated } from "./rules/dictated.ts";
import type { Rule } from "./rules/rule.ts";

export { notesOnNamed, notesOnRead } from "./remember.ts";

const ownDismissal: Rule = ({ kind }) =>
  kind === "dismisses" ? { sentence: "That is for you to do, and not for a model." } : undefined;

/** The rule with the closest link comes first, and explains the hold. */
const RULES = [ownDismissal, carriesOut, dictated, beyondProject];
const GRAVEST_FIRST = Object.keys(DOES);

export function judge(
  call: Call,
  known: Note[],
  place: Place,
  dismissed: ReadonlySet<string>,
): { hold?: Hold; notes: Note[] } {
  const notes: Note[] = [];
  const effects = distinct(effectsOf(call, { ...settled(place), made: madeIn(known, notes) }));
  // Through a script or a scheduled prompt, a pass phrase could come back as if the user had sent it.
  if (notesOnPassPhrases(JSON.stringify(call.input), known).length > 0) {
    effects.push({ kind: "dismisses", subject: idOf(call) });
  }
  const approved = new Set(notesOf(known, "approved").flatMap(({ grants }) => grants));
  const open = effects.filter((effect) => !approvalsFor(effect).some((grant) => approved.has(fingerprint(grant))))
    .sort((a, b) => GRAVEST_FIRST.indexOf(a.kind) - GRAVEST_FIRST.indexOf(b.kind));
  const memory = new Memory(known, dismissed);
  const concerns = RULES.flatMap((rule) =>
    open.flatMap((effect): Concern[] => {
      const link = rule(effect, memory);
      return link ? [{ ...link, effect }] : [];
    })
  );
  if (concerns.length === 0) return { notes };
  const hold = holdOf(call.tool, idOf(call), concerns, effects);
  return { hold, notes: [...notes, { type: "held", call: idOf(call), grants: hold.grants }] };
}

/** A held call that ran all the same was approved. */
export function notesOnRun(call: Call, known: Note[]): Note[] {
  return approvals(known, [idOf(call)]);
}

export function notesOnPassPhrases(text: string, known: Note[]): Note[] {
  return approvals(known, Array.from(text.matchAll(PASS_PHRASE), (match) => match[1]));
}

function approvals(known: Note[], callIds: string[]): Note[] {
  const held = notesOf(known, "held").filter(({ call }) => callIds.some((id) => call.startsWith(id)));
  return held.map(({ grants }) => ({ type: "approved", grants }));
}

/** An agent may give the same arguments in another order before and after the call. */
function idOf({ tool, input }: Call): string {
  const sorted = (_: string, value: unknown): unknown =>
    isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a < b ? -1 : 1)) : value;
  return fingerprint(JSON.stringify([tool, input], sorted));
}

function madeIn(known: Note[], fresh: Note[]): Made {
  return {
    get(name): Effect[] {
      const wanted = fingerprint(name);
      return notesOf([...known, ...fresh], "made").flatMap((note) => note.name === wanted ? note.effects : []);
    },
    add(name, all): void {
      const effects = distinct(all).filter(({ kind }) => kind !== "touches");
      if (effects.length > 0) fresh.push({ type: "made", name: fingerprint(name), effects });
    },
  };
}

function distinct(effects: Effect[]): Effect[] {
  return [...new Map(effects.map((effect) => [`${effect.kind} ${effect.subject}`, effect])).values()];
}
