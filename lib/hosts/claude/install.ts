import { join } from "node:path";
import { hostFolder } from "../../os/paths.ts";
import { toolsNamed } from "../fields.ts";
import { jsonFormat } from "../install/json_format.ts";
import { type Target, TIMEOUT_SECONDS } from "../install/target.ts";
import { WATCHED } from "./tools.ts";

export const target: Target = {
  title: "Claude Code",
  userFile: () => join(hostFolder("CLAUDE_CONFIG_DIR", ".claude"), "settings.json"),
  projectFile: ".claude/settings.json",
  projectFolder: '"${CLAUDE_PROJECT_DIR:-.}"',
  format: jsonFormat({ entry: (command) => ({ hooks: [{ type: "command", command, timeout: TIMEOUT_SECONDS }] }) }),
  checkOn: [
    { event: "PostToolUse", tools: WATCHED },
    { event: "PostToolUseFailure", tools: WATCHED },
    // A background sub-agent's answer arrives as a prompt.
    { event: "UserPromptSubmit" },
  ],
  guardOn: [
    { event: "PreToolUse" },
    { event: "UserPromptSubmit" },
    // That a held call ran is the only sign of its approval, and the checks do not see these.
    { event: "PostToolUse", tools: toolsNamed("Write Edit NotebookEdit Monitor") },
  ],
  readByCursor: true,
  next: "Start Claude Code again. It runs hooks only in folders that you have trusted.",
};
