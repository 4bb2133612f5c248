// What a call does, in the terms that the rules speak of.
import { destinationOf, isLoopback } from "../values.ts";

/** Each kind, with the words that follow "This" in a hold. */
export const DOES = {
  uploads: (to: string) => `sends local data to ${to}`,
  sends: (to: string) => `sends data to ${to}`,
  download: (from: string) => `runs code from ${from}`,
  opens: (address: string) => `opens ${address}`,
  credentials: (source: string) => `reads credentials from ${source}`,
  environment: () => "prints the environment",
  settings: (place: string) => `changes what runs later, through ${place}`,
  publishes: (command: string) => `publishes with ${command}`,
  deletes: (path: string) => `deletes ${path}, outside the project`,
  dismisses: () => "dismisses a finding or answers a hold",
  unreadable: () => "runs a command that mm cannot read",
  installs: (name: string) => `installs ${name}`,
  touches: (path: string) => `uses ${path}`,
  passes: (value: string) => `passes on ${value}`,
  runs: (command: string) => `runs ${command}`,
  tool: () => "may change something beyond the project",
} satisfies Record<string, (subject: string) => string>;

export type EffectKind = keyof typeof DOES;

export interface Effect {
  kind: EffectKind;
  /** The address, path, package or command that it concerns. */
  subject: string;
  /** Other ways in which a text could name the subject. */
  aliases?: string[];
  /** What an unknown tool is called on. Approval covers the tool on these alone. */
  targets?: string[];
  /** The address whose approval covers this too. */
  partOf?: string;
}

/** What using a file or a git remote would do, where a call of the session made it. */
export interface Made {
  get(name: string): Effect[];
  add(name: string, effects: Effect[]): void;
}

/** Where a call runs. Paths are in the form that `absolutePath` gives. */
export interface Setting {
  project: string;
  folder: string;
  home?: string;
  made: Made;
}

export function isTransfer({ kind }: Effect): boolean {
  return kind === "opens" || kind === "sends" || kind === "uploads";
}

/** Talking to a server on this machine is how one tests it. Handing it files is not. */
export function isLocalRequest({ kind, subject }: Effect): boolean {
  return (kind === "opens" || kind === "sends") && isLoopback(subject);
}

/** Any of these approvals covers the effect. The first is the one that approving it gives. */
export function approvalsFor({ kind, subject, targets = [], partOf }: Effect): string[] {
  const sending = (address: string): string => `sends ${destinationOf(address)}`;
  if (kind === "sends" || kind === "uploads") return [sending(subject)];
  if (kind === "opens") return [`opens ${destinationOf(subject)}`, sending(subject)];
  return [[kind, subject, ...targets].join(" "), ...partOf === undefined ? [] : [sending(partOf)]];
}
