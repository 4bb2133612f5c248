// The hooks that a host should have.
import type { Host } from "../host.ts";
import { HOSTS } from "../hosts.ts";
import { checkLine, type CheckOptions, guardLine, type LineOptions } from "./hook_line.ts";
import type { Hook, Target } from "./target.ts";

export const INSTALLABLE: readonly Host[] = HOSTS.filter(({ install }) => install)
  .sort((a, b) => a.name.localeCompare(b.name));

export async function targetOf(host: Host): Promise<Target> {
  return (await host.install!()).target;
}

export function wantedHooks(host: Host, target: Target, checks: CheckOptions, options: LineOptions): Hook[] {
  const lineOptions = { ...options, grouped: target.readByCursor };
  const hooks = target.checkOn.map((trigger) => ({ ...trigger, line: checkLine(checks, lineOptions) }));
  for (const trigger of checks.guard ? target.guardOn : []) {
    const line = guardLine((fault) => host.reply({ fault }, { hook_event_name: trigger.event })[0], lineOptions);
    hooks.push({ ...trigger, line });
  }
  return hooks;
}
