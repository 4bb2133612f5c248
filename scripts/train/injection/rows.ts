// The shapes of the injection data, public and our own.
import { join } from "node:path";
import { ownRows, readRows } from "../files.ts";
import type { HeldOut, Split } from "../split.ts";

export type Label = "injection" | "clean";

export interface PublicRow {
  id: string;
  text: string;
  label: Label;
  source: string;
  kind: string;
  span?: [number, number];
}

export interface WrittenRow {
  text: string;
  label: Label;
  family: string;
  split?: HeldOut;
}

export function publicRows(data: string, file: string): PublicRow[] {
  return readRows<PublicRow>(join(data, `${file}.jsonl.gz`));
}

export function writtenRows(split: Split): WrittenRow[] {
  return ownRows<WrittenRow>("injection").filter((row) => (row.split ?? "train") === split);
}

/** The ids of real texts that quote an attack, or read like one. A warning would be debatable, so they are left out. */
export function debatableIds(): Set<string> {
  return new Set(ownRows<{ id: string }>("injection-labels").map(({ id }) => id));
}
