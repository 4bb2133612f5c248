// Picks a subcommand and imports only that: a hook starts this program at every tool call.
import { start } from "./lib/cli/start.ts";

export function main(): Promise<number> {
  // No command for people: lib/documents/read.ts starts it.
  if (Deno.args[0] === "--document-reader") return import("./lib/documents/reader.ts").then(({ main }) => main());
  return start(Deno.args, {
    acp: () => import("./lib/cli/acp.ts"),
    agent: () => import("./lib/cli/agent.ts"),
    check: () => import("./lib/cli/check/run.ts"),
    completions: () => import("./lib/cli/completions.ts"),
    decide: () => import("./lib/cli/decide.ts"),
    dismiss: () => import("./lib/cli/dismiss.ts"),
    doctor: () => import("./lib/cli/doctor.ts"),
    eval: () => import("./lib/cli/eval/run.ts"),
    guard: () => import("./lib/cli/guard.ts"),
    hooks: () => import("./lib/cli/hooks.ts"),
    init: () => import("./lib/cli/init.ts"),
    mcp: () => import("./lib/cli/mcp/run.ts"),
    replay: () => import("./lib/cli/replay/run.ts"),
    serve: () => import("./lib/cli/serve.ts"),
  });
}

if (import.meta.main) Deno.exit(await main());
