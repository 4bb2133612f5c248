// Where a session works, as far as that is known.
import type { Setting } from "./effects/effect.ts";
import { absolutePath } from "./effects/files.ts";

export interface Place {
  cwd?: string;
  /** The repository that `cwd` lies in. */
  root?: string;
  home?: string;
}

/** With no folder known, relative paths are the project's and absolute ones are not. */
const UNKNOWN_FOLDER = "/~/project";

export function settled({ cwd = UNKNOWN_FOLDER, root = cwd, home: givenHome }: Place): Omit<Setting, "made"> {
  const home = givenHome && absolutePath(givenHome, { folder: "/" });
  const spelled = (path: string): string => absolutePath(path, { folder: "/", home });
  return { project: spelled(root), folder: spelled(cwd), home };
}
