// Names where a text came from. A file name or a command can be an attacker's words too, and other hosts give a
// warning a high role, so the name is one short line that cannot open or close a tag.
import type { Step } from "./check.ts";
import { plainLine } from "../lib/text/plain.ts";

const TOOL_LENGTH = 48;
const DETAIL_LENGTH = 60;

export function toolName(tool: string): string {
  return tool.slice(0, TOOL_LENGTH).replace(/[^\w.:-]/g, "_");
}

/** Such as `Read (docs/setup.md)` or `Bash (npm test)`. */
export function sourceName(step: Step, cwd: string | undefined): string {
  const { tool = "tool", command = "" } = step;
  const detail = (targetName(step, cwd) ?? shortCommand(command)).replaceAll("<", "‹").replaceAll(">", "›");
  return detail ? `${toolName(tool)} (${detail})` : toolName(tool);
}

/** The file or URL alone, for a person's eyes. */
export function targetName({ target }: Step, cwd: string | undefined): string | undefined {
  return target === undefined ? undefined : plainLine(shortTarget(target, cwd), DETAIL_LENGTH);
}

/** A long word is not cut but left out: it may be a key, and masking finds only whole ones. */
function shortCommand(command: string): string {
  return plainLine(command, DETAIL_LENGTH).replace(/[^\s=]{8,}…$/, "…");
}

function shortTarget(target: string, cwd: string | undefined): string {
  // A URL's user, password and query may be secrets.
  if (/^https?:\/\//i.test(target)) return target.split(/[?#]/, 1)[0].replace(/^(\w+:\/\/)[^/]*@/, "$1");
  const isBelow = cwd && target.startsWith(cwd) && /[\\/]/.test(target.charAt(cwd.length));
  const path = isBelow ? target.slice(cwd.length + 1) : target;
  return path.length > DETAIL_LENGTH ? "…" + path.slice(1 - DETAIL_LENGTH) : path;
}
