// Which hooks an event is for.
import { HOOK_EVENTS, type HookConfig, type HookEventName, type HooksConfig } from "../../config/hook_config.ts";

/** As much of an event as a matcher looks at. */
interface Occasion {
  event: HookEventName;
  tool?: { name: string };
  ask?: { agent: string };
}

/** What Claude Code calls the same tools. Its names for events are accepted, and a matcher is copied along with them. */
const OTHER_NAMES = new Map([
  ["bash", ["Bash"]],
  ["read_file", ["Read"]],
  ["write_file", ["Write"]],
  ["edit_file", ["Edit", "MultiEdit"]],
  ["list_files", ["Glob", "LS"]],
  ["search_files", ["Grep"]],
  ["fetch_content", ["WebFetch"]],
  ["read_skill", ["Skill"]],
  ["ask_agent", ["Task", "Agent"]],
]);

export function subjectOf({ tool, ask }: Occasion): string | undefined {
  return tool?.name ?? ask?.agent;
}

/** `aliases` are the other names of an MCP tool. */
export function hooksFor(hooks: HooksConfig, occasion: Occasion, aliases: readonly string[] = []): HookConfig[] {
  const names = [subjectOf(occasion) ?? "", ...aliases];
  return (hooks[occasion.event] ?? []).filter(({ matcher }) => !matcher || matchesAny(matcher, names));
}

/** A complaint for each matcher that fits none of the names. */
export function idleMatchers(hooks: HooksConfig, tools: readonly string[], agents: readonly string[]): string[] {
  return HOOK_EVENTS.flatMap((event) => {
    const [kind, names] = event.endsWith("Ask") ? ["agent", agents] : ["tool", tools];
    return (hooks[event] ?? []).filter(({ matcher }) => matcher && !matchesAny(matcher, names))
      .map(({ matcher }) => `${event}: ${matcher!.source} matches no ${kind}, so it never runs`);
  });
}

function matchesAny(matcher: RegExp, names: readonly string[]): boolean {
  // Another agent's name counts only where it is spelled out, or `^(?!write_file$)` would match `Write`.
  const others = names.flatMap((name) => OTHER_NAMES.get(name) ?? []).filter((name) => matcher.source.includes(name));
  return [...names, ...others].some((name) => matcher.test(name));
}
