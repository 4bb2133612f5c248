// `mm check`. A hook runs at every tool call, so it loads nothing of the other mode.
import type { Args } from "../args.ts";
import { modeOf } from "./mode.ts";

export async function run(args: Args): Promise<number> {
  const { isHook, stdin } = await modeOf(args);
  if (isHook) return (await import("./hook.ts")).runAsHook(args, stdin);
  return (await import("./direct.ts")).checkInputs(args, stdin);
}
