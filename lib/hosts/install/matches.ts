import { TARGETS } from "./targets.ts";

/** Tells whether the hook that mm installs in a host fires for a tool. */
export function matcherOf(host: string): (tool: string) => boolean {
  const pattern = new RegExp(String(TARGETS.find(({ name }) => name === host)!.entry("").matcher));
  return (tool) => pattern.test(tool);
}
