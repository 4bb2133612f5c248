// `mm guard`: the guard as a hook in another agent. It always exits 0, since hosts disagree on what any other code means.
import { messageOf } from "../base/errors.ts";
import type { HostEvent } from "../hosts/event.ts";
import { guardEvent } from "../hosts/guarded.ts";
import { logRun } from "../hosts/run_log.ts";
import { toolName } from "../../hooks/source_name.ts";
import { plainLine } from "../text/plain.ts";
import { type Args, usageError } from "./args.ts";
import { printReply, readEvent } from "./hook_streams.ts";
import { EXIT, stdinChunks, writeErr } from "./stdio.ts";

export async function run(args: Args): Promise<number> {
  if (args.operands.length > 0 || Deno.stdin.isTerminal()) {
    throw usageError("guard", "this is a hook, for an agent to start. Add it with: mm hooks install HOST --guard");
  }
  let heard: HostEvent | undefined;
  try {
    heard = await readEvent(stdinChunks());
    const held = await guardEvent(heard.host, heard.event);
    if (held) {
      printReply([held.reply]);
      logRun({ host: heard.host.name, tool: toolName(held.tool), result: "held" });
    }
  } catch (error) {
    const fault = `mm: the guard failed, and held nothing: ${plainLine(messageOf(error), 500)}`;
    writeErr(fault + "\n");
    // Most hosts show this key to the person, and the others pass it over.
    printReply(heard?.host.reply({ fault }, heard.event) ?? [{ systemMessage: fault }]);
    logRun({ host: heard?.host.name, result: "not checked", fault: "guard" });
  }
  return EXIT.ok;
}
