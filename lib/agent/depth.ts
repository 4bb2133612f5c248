// One counter bounds both asked agents and an mm whose hook or command starts mm again.
import { UserError } from "../base/errors.ts";
import { MAX_AGENT_DEPTH } from "../base/limits.ts";

const VARIABLE = "MM_DEPTH";

/** How many agents stand above this process. Throws where there are too many. */
export function inheritedDepth(): number {
  const depth = Math.max(0, Number.parseInt(Deno.env.get(VARIABLE) ?? "") || 0);
  if (depth <= MAX_AGENT_DEPTH) return depth;
  throw new UserError(
    `agents are nested more than ${MAX_AGENT_DEPTH} deep (${VARIABLE}). ` +
      "If a hook starts mm, give that mm an agent file without the hook",
  );
}

/** For every process that an agent at `depth` starts. */
export function depthEnvironment(depth: number): Record<string, string> {
  return { [VARIABLE]: String(depth + 1) };
}
