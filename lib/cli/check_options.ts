// The checks that a command line names, the same for a hook as for any other input.
import { openChecks, type OpenOptions } from "../checks/open.ts";
import type { ReadyCheck } from "../checks/ready_check.ts";
import { type Args, usageError } from "./args.ts";

export function openOptions(args: Args): OpenOptions {
  return { config: args.value("config"), threshold: args.number("threshold", { min: 0, max: 1 }) };
}

export function namedChecks(args: Args): Promise<ReadyCheck[]> {
  const names = new Set(args.operands[0]?.split(",").map((name) => name.trim()));
  if (names.size === 0) throw usageError("check", "name a check: injection, outcome or on-topic.");
  return openChecks([...names], openOptions(args));
}
