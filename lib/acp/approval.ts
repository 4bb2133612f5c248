// Approvals and the guard's holds, as permission requests. Anything but an offered yes is a no.
import type * as acp from "@agentclientprotocol/sdk";
import type { Permissions } from "../agent/tools/registry.ts";
import { plainLine } from "../text/plain.ts";
import { diffOf, textContent } from "./content.ts";
import type { Thread } from "./thread.ts";

const TITLE_LENGTH = 200;

export function approver(thread: Thread): NonNullable<Permissions["ask"]> {
  const always = new Set<string>();
  return async ({ id, tool, action, change, askEachTime }, signal) => {
    if (always.has(tool) && !askEachTime) return true;
    const call = thread.openCall(id);
    const hold = call?.hold;
    delete call?.hold;
    const toolCallId = call?.toolCallId ?? crypto.randomUUID();
    // A title is cut short, so the content has the whole action.
    const content = [textContent(hold ? `${hold}\n\n${action}` : action), ...change ? [diffOf(change)] : []];
    const title = plainLine(hold ? `Held by mm's guard: ${action}` : action, TITLE_LENGTH);
    const options = [
      option("allow_once", "Allow"),
      ...askEachTime ? [] : [option("allow_always", `Allow all ${plainLine(tool, 64)} calls in this session`)],
      option("reject_once", "Reject"),
    ];

    const chosen = await thread.ask({ toolCallId, title, status: "pending", content }, options, signal)
      .catch(() => signal.throwIfAborted());
    const { kind } = options.find(({ optionId }) => optionId === chosen) ?? {};
    if (kind === "allow_always") always.add(tool);
    if (kind !== "allow_once" && kind !== "allow_always") return false;
    thread.send({ sessionUpdate: "tool_call_update", toolCallId, title: call?.title, status: "in_progress" });
    return true;
  };
}

function option(kind: acp.PermissionOptionKind, name: string): acp.PermissionOption {
  return { optionId: kind, kind, name };
}
