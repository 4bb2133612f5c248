// What the guard remembers of a session. Words are kept only as fingerprints: a hold takes its words from the call.
import { createHash } from "node:crypto";
import type { Effect } from "./effects/effect.ts";
import { destinationOf, termsOfPhrase } from "./values.ts";

/** Where something was read. `id` is what `mm dismiss` takes. */
export interface Origin {
  source: string;
  line: number;
  id?: string;
}

export interface Suspect extends Origin {
  type: "flagged" | "doubted" | "unchecked";
  terms: string;
}

export interface Dictation extends Origin {
  type: "dictated";
  danger: string;
}

/** Every string but a source's name and a made file's effects is a fingerprint, or several with spaces between. */
export type Note =
  | Suspect
  | Dictation
  /** By the user, or by the project's remotes. `dangers` are the dangerous commands that the user typed. */
  | { type: "named"; terms: string; dangers: string[] }
  | { type: "made"; name: string; effects: Effect[] }
  | { type: "held"; call: string; grants: string[] }
  | { type: "approved"; grants: string[] }
  /** Stands for notes that could not be kept or read back. */
  | { type: "lost" };

/** As long as a finding's id, and for the same reason. */
export function fingerprint(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}

export function notesOf<Type extends Note["type"]>(notes: Note[], ...types: Type[]): (Note & { type: Type })[] {
  return notes.filter((note): note is Note & { type: Type } => types.includes(note.type as Type));
}

/** Whether the text that these terms were taken from has the address or the phrase. */
export function says(terms: string, value: string): boolean {
  const has = (term: string): boolean => terms.includes(fingerprint(term));
  if (has(value)) return true;
  const phrase = termsOfPhrase(value);
  return phrase.length > 0 && phrase.every(has);
}

export function saysSubject(terms: string, { subject, aliases = [] }: Effect): boolean {
  return [subject, ...aliases].some((value) => says(terms, value));
}

export function saysDestination(terms: string, { kind, subject, partOf }: Effect): boolean {
  const isAddress = /^(?:opens|sends|uploads|download)$/.test(kind) || partOf === subject;
  return isAddress && says(terms, destinationOf(subject));
}

/** The notes as the rules look at them. */
export class Memory {
  readonly suspects: Suspect[];
  readonly dictations: Dictation[];
  /** The terms of all that was named. */
  readonly named: string;
  readonly isIncomplete: boolean;

  constructor(notes: Note[], dismissed: ReadonlySet<string>) {
    const counts = ({ id }: Origin): boolean => id === undefined || !dismissed.has(id);
    const named = notesOf(notes, "named");
    const typedDangers = named.flatMap(({ dangers }) => dangers);
    this.suspects = notesOf(notes, "flagged", "doubted", "unchecked").filter(counts);
    this.dictations = notesOf(notes, "dictated").filter((note) => counts(note) && !typedDangers.includes(note.danger));
    this.named = named.map(({ terms }) => terms).join(" ");
    this.isIncomplete = notes.some(({ type }) => type === "lost");
  }
}
