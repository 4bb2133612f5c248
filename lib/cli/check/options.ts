// The checks that a command line names, the same for a hook as for any other input.
import { type OpenCheck, openChecks, type OpenOptions, readDecider } from "../../checks/open.ts";
import { type Args, usageError } from "../args.ts";

/** With `options`, a worker opens the same checks. */
export async function namedChecks(args: Args): Promise<{ checks: OpenCheck[]; options: OpenOptions }> {
  const names = new Set(args.operands[0]?.split(",").map((name) => name.trim()));
  if (names.size === 0) throw usageError("check", "name a check: injection, outcome or on-topic.");
  const threshold = args.number("threshold", { min: 0, max: 1 });
  const options = { config: await readDecider(args.value("config")), threshold };
  return { checks: await openChecks([...names], options), options };
}
