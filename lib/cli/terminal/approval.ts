import { plainText } from "../../text/plain.ts";
import type { Permissions } from "../../agent/tools/registry.ts";
import type { ApprovalRequest } from "../../agent/tools/tool.ts";
import { painter } from "../stdio.ts";
import { paintDiff, type View } from "./view.ts";

/**
 * Asks on the terminal, one question at a time, and shows all that would be done. Anything but a yes is a no, and
 * more than a bare no goes to `onWords`.
 */
export function approver(view: View, onWords: (words: string) => void): NonNullable<Permissions["ask"]> {
  const always = new Set<string>();
  let queue: Promise<unknown> = Promise.resolve();

  const ask = async ({ tool, action, diff, askEachTime }: ApprovalRequest, signal: AbortSignal): Promise<boolean> => {
    signal.throwIfAborted();
    if (always.has(tool) && !askEachTime) return true;
    const { askFor } = await import("./dialogs.ts");
    if (diff) view.line(paintDiff(view.approvedDiff = diff));
    // Each line is marked, so that a command cannot draw a question of its own.
    view.line(painter("stderr")("bold", plainText(action).replace(/^/gm, "  │ ")));
    const all = askEachTime ? "" : `, [a]ll ${tool} calls until mm ends`;
    const reply = await view.whileAsking(() => askFor(`  Allow? [y]es, [N]o${all}, or say why not: `, signal));
    if (/^y(es)?$/i.test(reply)) return true;
    if (!askEachTime && /^a(ll)?$/i.test(reply)) {
      always.add(tool);
      return true;
    }
    if (!/^(no?|a(ll)?)?$/i.test(reply)) onWords(reply);
    return false;
  };
  return (request, signal) => {
    const answer = queue.then(() => ask(request, signal));
    queue = answer.catch(() => {});
    return answer;
  };
}
