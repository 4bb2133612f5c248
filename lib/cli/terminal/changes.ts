// What write_file and edit_file changed in each turn, for /diff and /undo.
import { Buffer } from "node:buffer";
import { diffOf } from "../../agent/tools/change_file.ts";
import { fileBytes } from "../../agent/tools/file_bytes.ts";
import { shownPath } from "../../agent/tools/paths.ts";
import type { FileChange } from "../../agent/tools/tool.ts";
import { messageOf, UserError } from "../../base/errors.ts";
import { realPath } from "../../os/real_path.ts";
import { replaceFile } from "../../os/replace_file.ts";

const KEPT_TURNS = 20;

/** All of one turn's changes to one file. */
interface NetChange extends FileChange {
  /** Something else wrote to it between two of them. */
  isMixed?: boolean;
}

export interface Undone {
  /** As it is shown. */
  path: string;
  outcome: "restored" | "removed" | "left";
  /** Why it was left. */
  reason?: string;
}

export class Changes {
  /** Only those that changed a file. */
  #turns: Map<string, NetChange>[] = [];
  #current = new Map<string, NetChange>();

  constructor(private readonly cwd: string) {}

  record({ path, before, after }: FileChange): void {
    const earlier = this.#current.get(path);
    const net = earlier ? { ...earlier, after, isMixed: earlier.isMixed || earlier.after !== before } : undefined;
    this.#current.set(path, net ?? { path, before, after });
  }

  endTurn(): void {
    if (this.#current.size > 0) this.#turns = [...this.#turns, this.#current].slice(-KEPT_TURNS);
    this.#current = new Map();
  }

  clear(): void {
    this.#turns = [];
  }

  /** Of the last turn that changed a file. */
  diffs(): Promise<string[]> {
    const changes = [...this.#turns.at(-1)?.values() ?? []];
    return Promise.all(changes.map(({ path, before = "", after }) => diffOf(shownPath(this.cwd, path), before, after)));
  }

  /** Takes that turn back, so that the one before becomes the last. */
  undo(): Undone[] {
    return [...this.#turns.pop()?.values() ?? []].map((change) => {
      const path = shownPath(this.cwd, change.path);
      try {
        return { path, outcome: takeBack(change) };
      } catch (error) {
        return { path, outcome: "left", reason: messageOf(error) };
      }
    });
  }
}

function takeBack({ path, before, after, isMixed }: NetChange): Undone["outcome"] {
  if (isMixed) throw new UserError("something else changed it during the turn");
  const now = realPath(path) === path && fileBytes(path);
  if (!now || !Buffer.from(after).equals(now)) throw new UserError("it has changed since");
  if (before === undefined) Deno.removeSync(path);
  else replaceFile(path, before);
  return before === undefined ? "removed" : "restored";
}
