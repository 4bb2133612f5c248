import picomatch from "picomatch";
import { UserError } from "../../base/errors.ts";

// A glob becomes a regular expression that backtracks at each star, so these bound how long a match can take.
const STARS_IN_A_NAME = 4;
const STARS_IN_A_PATH = 6;

/** Knows `*`, `**`, `?`, `[a-z]` and `{a,b}`. Paths have forward slashes, and a leading dot is not special. */
export function globMatcher(glob: string): (path: string) => boolean {
  const stars = (part: string): number => part.match(/\*+/g)?.length ?? 0;
  const hasTooMany = (parts: RegExp, limit: number): boolean => glob.split(parts).some((part) => stars(part) > limit);
  if (hasTooMany(/[,/]/, STARS_IN_A_NAME) || hasTooMany(/,/, STARS_IN_A_PATH)) {
    throw new UserError(`a glob may have ${STARS_IN_A_NAME} stars in a name, and ${STARS_IN_A_PATH} in all`);
  }
  // picomatch would hand these to its expression, but folders have names such as (auth).
  const isMatch = picomatch(glob.replace(/(?<!\\)[()|+]/g, "\\$&"), { dot: true, posix: true, windows: false });
  return (path) => isMatch(path);
}
