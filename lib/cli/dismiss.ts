// `mm dismiss` keeps the user's list of findings that no hook, scan or guard should raise again.
import { messageOf, UserError } from "../base/errors.ts";
import { dismiss, readDismissed, undoDismissal } from "../checks/dismissed.ts";
import { FINDING_ID } from "../checks/findings.ts";
import { plainLine } from "../text/plain.ts";
import { type Args, usageError } from "./args.ts";
import { EXIT, writeOut } from "./stdio.ts";

export function run(args: Args): Promise<number> {
  const undone = args.values("undo");
  const ids = [...new Set([...undone, ...args.operands].map((id) => id.trim().toLowerCase()))];
  const dismissed = readDismissed();
  if (args.has("list")) {
    if (ids.length > 0) throw usageError("dismiss", "--list takes no id.");
    for (const id of [...dismissed].sort()) writeOut(`${id}\n`);
    return Promise.resolve(EXIT.ok);
  }

  // All are looked at before any is changed.
  if (ids.length === 0) throw usageError("dismiss", "give the id of a finding.");
  for (const id of ids) {
    if (!FINDING_ID.test(id)) {
      throw new UserError(`"${plainLine(id, 40)}" is not a finding's id: copy its 16 digits from a check or a hold`);
    }
    if (undone.length > 0 && !dismissed.has(id)) throw new UserError(`${id} is not dismissed; see mm dismiss --list`);
  }
  for (const id of ids) {
    try {
      (undone.length > 0 ? undoDismissal : dismiss)(id);
    } catch (error) {
      throw new UserError(`cannot change the list of dismissed findings: ${messageOf(error)}`);
    }
    writeOut(undone.length > 0 ? `${id} counts again.\n` : `Dismissed ${id}. To undo: mm dismiss --undo ${id}\n`);
  }
  return Promise.resolve(EXIT.ok);
}
