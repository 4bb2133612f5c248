// The checks that a command line names, and the findings that it leaves out.
import { readDismissed } from "../../checks/dismissed.ts";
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

/** The ids of the findings that do not count. */
export async function leftOut(args: Args): Promise<Set<string>> {
  const ids = readDismissed();
  for (const path of args.values("baseline")) {
    for (const id of await (await import("./baseline.ts")).readBaseline(path)) ids.add(id);
  }
  return ids;
}
