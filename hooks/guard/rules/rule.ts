import type { Effect } from "../effects/effect.ts";
import type { Memory, Origin } from "../memory.ts";

/** What ties one effect of a call to something that was read. */
export interface Link {
  /** One sentence for the person. */
  sentence: string;
  origin?: Origin;
}

export type Rule = (effect: Effect, memory: Memory) => Link | undefined;

export function placeOf({ source, line }: Origin): string {
  return `${source} line ${line}`;
}
